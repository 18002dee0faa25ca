import pg from "pg";

export type Queryable = pg.ClientBase | pg.Pool;

export const quoteName = pg.escapeIdentifier;

/** `name` is written as in SQL: with its quotes, and with its schema if it needs one. */
export async function hasTable(client: Queryable, name: string): Promise<boolean> {
  const { rows } = await client.query("SELECT to_regclass($1) IS NOT NULL AS found", [name]);
  return rows[0].found;
}

export async function inTransaction<T>(client: pg.ClientBase, work: () => Promise<T>, mode = ""): Promise<T> {
  await client.query(`BEGIN ${mode}`);
  try {
    const result = await work();
    await client.query("COMMIT");
    return result;
  } catch (error) {
    // A broken connection has rolled back by itself, and the first error is the one that tells why.
    await client.query("ROLLBACK").catch(() => undefined);
    throw error;
  }
}
