import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { PoolConfig } from "pg";
import { SetupError } from "../base/errors.ts";
import { packagePath } from "../base/package-path.ts";

export interface EmbeddedServer {
  poolConfig: PoolConfig;
  stop(): Promise<void>;
}

/** Runs PGlite in a thread, where its queries cannot stall requests, behind a socket that only this user can open. */
export async function startEmbeddedServer(folder: string): Promise<EmbeddedServer> {
  const socketFolder = await mkdtemp(join(tmpdir(), "ibid-db-"));
  const removeSocket = () => rm(socketFolder, { recursive: true, force: true });
  const worker = new Worker(packagePath("dist", "pglite-worker.js"), {
    workerData: { folder, socketPath: join(socketFolder, ".s.PGSQL.5432") },
  });
  try {
    await once(worker, "message");
  } catch (cause) {
    await removeSocket();
    throw new SetupError(
      `The embedded database in ${folder} cannot be opened (${cause instanceof Error ? cause.message : cause}). Move that folder away and run \`ibid restore\`, or choose another with --data-dir.`,
    );
  }
  return {
    // PGlite has one session: several connections would get each other's parameters.
    poolConfig: { host: socketFolder, port: 5432, user: "postgres", database: "postgres", ssl: false, max: 1 },
    async stop() {
      worker.postMessage("stop");
      await once(worker, "message");
      await worker.terminate();
      await removeSocket();
    },
  };
}
