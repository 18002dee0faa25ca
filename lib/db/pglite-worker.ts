import { parentPort, workerData } from "node:worker_threads";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import { bufferRequests } from "./buffer-requests.ts";
import { exitOnCrash } from "./exit-on-crash.ts";
import { openPglite } from "./open-pglite.ts";

const { folder, socketPath } = workerData as { folder: string; socketPath: string };

const db = await openPglite(folder);
exitOnCrash(db);
bufferRequests(db);
// The pool has one connection, but its replacement may arrive before the old one is gone.
const server = new PGLiteSocketServer({ db, path: socketPath, maxConnections: 2 });
await server.start();

parentPort?.once("message", async () => {
  await server.stop();
  await db.close();
  parentPort?.postMessage("closed");
});
parentPort?.postMessage("ready");
