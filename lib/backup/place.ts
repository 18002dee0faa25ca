import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type Config, type Environment, loadConfig } from "../base/config.ts";

/** The database to back up or to restore into. */
export type Place = Pick<Config, "databaseUrl" | "dataDir" | "secret">;

export const databaseIn = (dataDir: string) => join(dataDir, "database");

/** Where a restore builds a new embedded database, which is moved out of it once it is whole. */
export const draftIn = (dataDir: string) => join(dataDir, "restoring");

/** Call it while holding the data folder. */
export const removeDraft = (dataDir: string) => rm(draftIn(dataDir), { recursive: true, force: true });

/** Reads what the server reads, and no more: a backup needs no App. A demo's folder stands for its server's. */
export function findPlace({ DATABASE_URL, IBID_SECRET, IBID_DATA_DIR }: Environment): Place {
  const { databaseUrl, dataDir, secret } = loadConfig({ DATABASE_URL, IBID_SECRET, IBID_DATA_DIR });
  const has = (path: string) => existsSync(join(dataDir, path));
  const isDemo = !databaseUrl && !has("database") && (has("github/sandbox.json") || has("server/database"));
  // The demo takes no secret from the environment.
  if (isDemo) return { databaseUrl, dataDir: join(dataDir, "server"), secret: undefined };
  return { databaseUrl, dataDir, secret };
}

/** Never the URL, which may hold a password. */
export function describePlace({ databaseUrl, dataDir }: Place): string {
  return databaseUrl ? "the PostgreSQL database of DATABASE_URL" : dataDir;
}
