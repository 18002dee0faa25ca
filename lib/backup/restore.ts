import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import type { ClientBase } from "pg";
import { existingFolderSecret, folderSecret, lockFolder } from "../base/data-folder.ts";
import { SetupError } from "../base/errors.ts";
import { renameDurably } from "../base/fsync.ts";
import { deriveKey, tryUnseal } from "../base/keyring.ts";
import { packagePath } from "../base/package-path.ts";
import {
  appliedMigrations,
  applyMigrations,
  knownMigrations,
  lockMigrations,
  type Migration,
  readMigrations,
} from "../db/migrate.ts";
import { excludeServers } from "../db/server-lock.ts";
import { withSession } from "../db/session.ts";
import { hasTable, inTransaction, quoteName } from "../db/sql.ts";
import { inheritHashKey } from "../db/stored-keys.ts";
import { vacuumEmbedded } from "../db/vacuum.ts";
import { dropSchema } from "./catalog.ts";
import { SESSION_SETTINGS } from "./format.ts";
import { discardJobs } from "./jobs.ts";
import { type ConvertRow, load } from "./load.ts";
import { databaseIn, describePlace, type Place, removeStagingFolder, stagingFolderIn } from "./place.ts";
import { type Backup, openBackup } from "./read-file.ts";
import { reseal, withoutSealed } from "./sealed-rows.ts";

export interface RestoreOptions {
  replace?: boolean;
  formerSecret?: string;
  withoutEncrypted?: boolean;
}

/** The tables with user data. The rest can be synced from GitHub, and every policy change has an audit entry. */
const USER_DATA_TABLES = ["Memory", "Note", "Tombstone", "Token", "AuditEntry", "ModelChoice", "GitHubApp"];

interface Plan {
  place: Place;
  backup: Backup;
  release: Migration[];
  /** The migrations that the backup was made with. */
  migrations: Migration[];
  fileKey: Buffer | undefined;
  replace: boolean;
}

/** `lost` counts, by table, the encrypted values that `withoutEncrypted` left out. */
export async function restoreBackup(place: Place, file: string, options: RestoreOptions = {}) {
  const backup = await openBackup(file);
  const release = await readMigrations(packagePath("prisma", "migrations"));
  const migrations = knownMigrations(backup.header.migrations, release, "backup");
  const secret = place.secret ?? (await existingFolderSecret(place.dataDir));
  const fileKey = openFileKey(backup, [secret, options.formerSecret]);
  const lost = fileKey ? {} : backup.totals.sealed;
  if (Object.keys(lost).length > 0 && !options.withoutEncrypted) {
    throw new SetupError(
      `The backup has values that are encrypted under another IBID_SECRET (in ${Object.keys(lost).join(", ")}). Use the same IBID_SECRET, or give it as IBID_FORMER_SECRET. If it is lost, --without-encrypted restores all the rest.`,
    );
  }
  const plan = { place, backup, release, migrations, fileKey, replace: options.replace ?? false };
  const { databaseUrl } = place;
  await (databaseUrl ? withSession({ databaseUrl }, (client) => fill(client, plan)) : fillEmbedded(plan));
  return { header: backup.header, totals: backup.totals, lost };
}

function openFileKey({ header: { fileKey } }: Backup, secrets: (string | undefined)[]): Buffer | undefined {
  if ("plain" in fileKey) return Buffer.from(fileKey.plain, "hex");
  const sealed = Buffer.from(fileKey.sealed, "hex");
  return secrets.map((secret) => (secret ? tryUnseal(deriveKey(secret, "seal"), sealed) : undefined)).find(Boolean);
}

async function fillEmbedded(plan: Plan): Promise<void> {
  const { dataDir } = plan.place;
  const isNewFolder = !existsSync(dataDir);
  const release = await lockFolder(dataDir);
  const fillAt = (folder: string) =>
    withSession({ folder }, async (client) => {
      await fill(client, plan);
      // Saves the server a long first vacuum. A failure here does not fail the restore.
      await vacuumEmbedded(client).catch(() => undefined);
    });
  try {
    await removeStagingFolder(dataDir);
    if (existsSync(databaseIn(dataDir))) return await fillAt(databaseIn(dataDir));
    await mkdir(stagingFolderIn(dataDir), { mode: 0o700 });
    await fillAt(databaseIn(stagingFolderIn(dataDir)));
    renameDurably(databaseIn(stagingFolderIn(dataDir)), databaseIn(dataDir));
  } catch (error) {
    if (isNewFolder && !existsSync(databaseIn(dataDir))) await rm(dataDir, { recursive: true, force: true });
    throw error;
  } finally {
    await removeStagingFolder(dataDir).finally(release);
  }
}

/** Runs in one transaction, from dropping the old tables to applying the last migration. */
function fill(client: ClientBase, plan: Plan): Promise<void> {
  const { place, backup, release, migrations, fileKey } = plan;
  return inTransaction(client, async () => {
    await client.query(SESSION_SETTINGS);
    await clear(client, plan);
    const secret = place.secret ?? (await folderSecret(place.dataDir));
    const sealKey = deriveKey(secret, "seal");
    const convert: ConvertRow = fileKey ? (row, columns) => reseal(row, columns, fileKey, sealKey).row : withoutSealed;
    await applyMigrations(client, migrations);
    await load(client, backup, migrations, convert);
    const later = release.filter((migration) => !migrations.includes(migration));
    await applyMigrations(client, later);
    await inheritHashKey(client, secret, Buffer.from(backup.header.hashKey, "hex"));
  });
}

async function clear(client: ClientBase, { place, release, replace }: Plan): Promise<void> {
  await lockMigrations(client);
  if (!(await excludeServers(client))) {
    throw new SetupError(`A server is using ${describePlace(place)}. Stop every server on it first.`);
  }
  const applied = knownMigrations(await appliedMigrations(client), release, "database");
  if (!replace && applied.length > 0 && (await holdsData(client))) {
    throw new SetupError(
      `There is data in ${describePlace(place)} already. Add --replace to discard it for the backup's.`,
    );
  }
  await dropSchema(client, applied);
  if (applied.length > 0) await discardJobs(client);
}

async function holdsData(client: ClientBase): Promise<boolean> {
  for (const table of USER_DATA_TABLES.map(quoteName)) {
    if ((await hasTable(client, table)) && (await client.query(`SELECT FROM ${table} LIMIT 1`)).rowCount) return true;
  }
  return false;
}
