import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ClientBase, Pool } from "pg";
import { SetupError } from "../base/errors.ts";
import { sha256 } from "../base/keyring.ts";
import { hasTable, inTransaction } from "./sql.ts";

/** The advisory lock id that Prisma Migrate uses. */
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

export interface AppliedMigration {
  name: string;
  checksum: string;
}

export interface Migration extends AppliedMigration {
  sql: string;
}

/** Applies the pending migrations in one transaction. Prisma Migrate is not used because it needs a downloaded engine. */
export async function migrate(pool: Pool, folder: string): Promise<void> {
  const migrations = await readMigrations(folder);
  const client = await pool.connect();
  try {
    await inTransaction(client, async () => {
      await lockMigrations(client);
      const applied = knownMigrations(await appliedMigrations(client), migrations, "database");
      const pending = migrations.filter((migration) => !applied.includes(migration));
      await applyMigrations(client, pending);
    });
  } finally {
    client.release();
  }
}

/** Blocks other servers from starting until the transaction ends. */
export async function lockMigrations(client: ClientBase): Promise<void> {
  await client.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
}

export async function applyMigrations(client: ClientBase, migrations: Migration[]): Promise<void> {
  await client.query(createHistoryTable);
  for (const { name, checksum, sql } of migrations) {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
}

export async function readMigrations(folder: string): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => {
      const sql = await readFile(join(folder, name, "migration.sql"), "utf8");
      return { name, checksum: sha256(sql), sql };
    }),
  );
}

export async function appliedMigrations(client: ClientBase): Promise<AppliedMigration[]> {
  if (!(await hasTable(client, "_prisma_migrations"))) return [];
  const { rows } = await client.query<AppliedMigration>(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1",
  );
  return rows;
}

/** The migrations of this release that a database or a backup has applied. Throws if it has an unknown or altered one. */
export function knownMigrations(
  applied: AppliedMigration[],
  migrations: Migration[],
  holder: "database" | "backup",
): Migration[] {
  for (const { name, checksum } of applied) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) {
      throw new SetupError(`The ${holder} is from a newer release of Ibid (it has ${name}). Run that release.`);
    }
    if (known.checksum !== checksum) {
      throw new SetupError(`The migration ${name} differs from the one in the ${holder}. Reinstall Ibid.`);
    }
  }
  return migrations.filter(({ name }) => applied.some((migration) => migration.name === name));
}
