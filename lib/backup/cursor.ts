import type { ClientBase } from "pg";

/** Streams a one-column query through a cursor. Call it inside a transaction, and for one query at a time. */
export async function* fetchBatches(client: ClientBase, query: string, size: number): AsyncGenerator<string[]> {
  await client.query(`DECLARE batches NO SCROLL CURSOR FOR ${query}`);
  for (;;) {
    const { rows } = await client.query<[string]>({ text: `FETCH ${size} FROM batches`, rowMode: "array" });
    if (rows.length > 0) yield rows.map(([value]) => value);
    if (rows.length < size) break;
  }
  await client.query("CLOSE batches");
}
