import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type Config, type Environment, loadConfig } from "../base/config.ts";

/** The database to back up or to restore into. */
export type Place = Pick<Config, "databaseUrl" | "dataDir" | "secret">;

export const databaseIn = (dataDir: string) => join(dataDir, "database");

/** The staging folder in which a restore builds a new embedded database before moving it into place. */
export const stagingFolderIn = (dataDir: string) => join(dataDir, "restoring");

/** Call it under the data folder's lock. */
export const removeStagingFolder = (dataDir: string) => rm(stagingFolderIn(dataDir), { recursive: true, force: true });

/** Reads only the database settings, since a backup needs no GitHub App. A demo folder resolves to its server's folder. */
export function findPlace({ DATABASE_URL, IBID_SECRET, IBID_DATA_DIR }: Environment): Place {
  const { databaseUrl, dataDir, secret } = loadConfig({ DATABASE_URL, IBID_SECRET, IBID_DATA_DIR });
  const has = (path: string) => existsSync(join(dataDir, path));
  const isDemo = !databaseUrl && !has("database") && (has("github/sandbox.json") || has("server/database"));
  // The demo ignores IBID_SECRET.
  if (isDemo) return { databaseUrl, dataDir: join(dataDir, "server"), secret: undefined };
  return { databaseUrl, dataDir, secret };
}

/** Never prints the URL, which may contain a password. */
export function describePlace({ databaseUrl, dataDir }: Place): string {
  return databaseUrl ? "the PostgreSQL database of DATABASE_URL" : dataDir;
}
