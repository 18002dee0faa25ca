import { randomBytes } from "node:crypto";
import pg from "pg";
import { inject } from "vitest";

/** The variables for a new, empty database of the kind that this test run is on. */
export async function databaseVariables() {
  const socket = inject("postgresSocket");
  if (!socket) return {};
  const name = `ibid_${randomBytes(6).toString("hex")}`;
  const client = new pg.Client({ host: socket, port: 5432, user: "ibid", database: "postgres" });
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`);
  await client.end();
  return {
    DATABASE_URL: `postgres://ibid@/${name}?host=${socket}&port=5432`,
    IBID_SECRET: randomBytes(32).toString("hex"),
  };
}

/** Every row of every table, the queue's too, as text. */
export async function dumpDatabase(db) {
  const tables = await db.$queryRaw`
    SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('public', 'pgboss')`;
  const rows = [];
  for (const { name } of tables) rows.push(...(await db.$queryRawUnsafe(`SELECT t::text AS row FROM ${name} t`)));
  return rows.map(({ row }) => row).join("\n");
}
