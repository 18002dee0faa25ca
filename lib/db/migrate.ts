import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Pool, PoolClient } from "pg";
import { SetupError } from "../base/errors.ts";
import { sha256 } from "../base/keyring.ts";

/** The number that Prisma's own migration tool locks on. */
const MIGRATION_LOCK = 72_707_369;

const createHistoryTable = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

interface Migration {
  name: string;
  sql: string;
}

/** Applies what is missing, all or nothing. Prisma's own tool is not used because it needs a downloaded engine. */
export async function migrate(pool: Pool, folder: string): Promise<void> {
  const migrations = await readMigrations(folder);
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    await client.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
    await client.query(createHistoryTable);
    for (const { name, sql } of await missingMigrations(client, migrations)) {
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), sha256(sql), name],
      );
    }
    await client.query("COMMIT");
  } catch (error) {
    await client.query("ROLLBACK");
    throw error;
  } finally {
    client.release();
  }
}

async function readMigrations(folder: string): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => ({ name, sql: await readFile(join(folder, name, "migration.sql"), "utf8") })),
  );
}

async function missingMigrations(client: PoolClient, migrations: Migration[]): Promise<Migration[]> {
  const { rows } = await client.query<{ name: string; checksum: string }>(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL",
  );
  for (const row of rows) {
    const known = migrations.find(({ name }) => name === row.name);
    if (!known) {
      throw new SetupError(`The database is from a newer release of Ibid (it has ${row.name}). Run that release.`);
    }
    if (sha256(known.sql) !== row.checksum) {
      throw new SetupError(`The migration ${row.name} differs from the one in the database. Install Ibid afresh.`);
    }
  }
  return migrations.filter(({ name }) => !rows.some((row) => row.name === name));
}
