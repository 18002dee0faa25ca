import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { PoolConfig } from "pg";
import { SetupError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { keepDatabaseRunning } from "./database-thread.ts";

export interface EmbeddedServer {
  poolConfig: PoolConfig;
  stop(): Promise<void>;
}

/** Runs PGlite in a worker thread, so that queries do not block requests, behind a socket that only this user can open. */
export async function startEmbeddedServer(folder: string, log?: Log): Promise<EmbeddedServer> {
  const socketFolder = await mkdtemp(join(tmpdir(), "ibid-db-"));
  const removeSocket = () => rm(socketFolder, { recursive: true, force: true });
  let stopThread: () => Promise<void>;
  try {
    stopThread = await keepDatabaseRunning(folder, join(socketFolder, ".s.PGSQL.5432"), log);
  } catch (cause) {
    await removeSocket();
    if (cause instanceof SetupError) throw cause;
    throw new SetupError(
      `The embedded database in ${folder} cannot be opened (${cause instanceof Error ? cause.message : cause}). Move that folder away and run \`ibid restore\`, or choose another with --data-dir.`,
    );
  }
  return {
    // PGlite has one session, so concurrent connections would get each other's query parameters.
    poolConfig: { host: socketFolder, port: 5432, user: "postgres", database: "postgres", ssl: false, max: 1 },
    async stop() {
      await stopThread();
      await removeSocket();
    },
  };
}
