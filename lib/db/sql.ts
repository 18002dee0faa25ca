import pg from "pg";

export type Queryable = pg.ClientBase | pg.Pool;

export const quoteName = pg.escapeIdentifier;

/** `name` is an SQL identifier, quoted and schema-qualified as needed. */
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
    // A broken connection has already rolled back, and the original error is the useful one.
    await client.query("ROLLBACK").catch(() => undefined);
    throw error;
  }
}
