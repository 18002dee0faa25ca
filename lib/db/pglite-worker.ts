import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import { exitOnCrash } from "./exit-on-crash.ts";
import { answerInOnePiece } from "./one-piece.ts";

const { folder, socketPath } = workerData as { folder: string; socketPath: string };

// A first start that is killed halfway must not leave a folder that looks like a database.
if (!existsSync(folder)) {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { recursive: true });
  await (await PGlite.create(draft)).close();
  await rename(draft, folder);
}

const db = await PGlite.create(folder, {
  // Without a cap the write-ahead log only ever grows.
  startParams: [...PGlite.defaultStartParams, "-c", "max_wal_size=64MB", "-c", "min_wal_size=32MB"],
});
exitOnCrash(db);
answerInOnePiece(db);
// The pool has one connection, but its replacement may arrive before the old one is gone.
const server = new PGLiteSocketServer({ db, path: socketPath, maxConnections: 2 });
await server.start();

parentPort?.once("message", async () => {
  await server.stop();
  await db.close();
  parentPort?.postMessage("closed");
});
parentPort?.postMessage("ready");
