import { randomBytes } from "node:crypto";
import { inject } from "vitest";
import { createDatabase } from "./postgres-server.ts";

/** The variables for a new database of the kind that this test run is on. Unless `migrated`, it has no tables. */
export async function databaseVariables({ migrated = false } = {}) {
  const socket = inject("postgresSocket");
  const name = `ibid_${randomBytes(6).toString("hex")}`;
  return socket ? createDatabase(socket, name, migrated ? "migrated" : undefined) : {};
}

/** Every row of every table, the queue's too, as text. */
export async function dumpDatabase(db) {
  const tables = await db.$queryRaw`
    SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('public', 'pgboss')`;
  const rows = [];
  for (const { name } of tables) rows.push(...(await db.$queryRawUnsafe(`SELECT t::text AS row FROM ${name} t`)));
  return rows.map(({ row }) => row).join("\n");
}
