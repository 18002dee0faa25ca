import { randomBytes } from "node:crypto";
import { inject } from "vitest";
import { withSession } from "../../lib/db/session.ts";
import { newSecret } from "./backups.ts";

/** A new database on PostgreSQL, whose owner is no superuser and has settings that would change how values are written. */
export async function plainDatabase(dataDir) {
  const name = `ibid_${randomBytes(6).toString("hex")}`;
  const urlOf = (user, database) => `postgres://${user}@/${database}?host=${inject("postgresSocket")}&port=5432`;
  await withSession({ databaseUrl: urlOf("ibid", "postgres") }, async (client) => {
    await client.query(`CREATE ROLE ${name} LOGIN; ALTER ROLE ${name} SET extra_float_digits = -3`);
    await client.query(`CREATE DATABASE ${name} OWNER ${name}`);
  });
  return { databaseUrl: urlOf(name, name), secret: newSecret(), dataDir };
}

export const variablesOf = ({ databaseUrl, secret, dataDir }) => ({
  DATABASE_URL: databaseUrl,
  IBID_SECRET: secret,
  IBID_DATA_DIR: dataDir,
});

export const query = ({ databaseUrl }, sql, values = undefined) =>
  withSession({ databaseUrl }, async (client) => (await client.query(sql, values)).rows);
