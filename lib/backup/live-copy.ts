import { once } from "node:events";
import { constants } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import { basename, join } from "node:path";
import type { Pool } from "pg";
import { FolderInUse, lockFolder, withShortPath } from "../base/data-folder.ts";
import { errorCodeOf, SetupError } from "../base/errors.ts";
import { createKeyedMutex } from "../base/keyed-mutex.ts";
import type { Log } from "../base/log.ts";
import { databaseIn } from "./place.ts";

// The server holds the embedded database's only connection. For a backup it copies the database files, which is much
// faster than reading the rows, and `ibid backup` reads the copy. So the server never waits for the command.

const SOCKET = "socket";
const TIMEOUT_MS = 600_000;

const copiesIn = (dataDir: string) => join(dataDir, "copies");

type Answer = { copy: string } | { failure: string };

/** Copies the database for each client of a Unix socket that only this user can open. Returns a stop function. */
export async function serveCopies(dataDir: string, pool: Pool, log: Log): Promise<() => Promise<void>> {
  const copies = copiesIn(dataDir);
  await mkdir(copies, { recursive: true, mode: 0o700 });
  await rm(join(copies, SOCKET), { force: true });
  await removeAbandonedCopies(dataDir);
  const clients = new Set<Socket>();
  const serialize = createKeyedMutex<"copy">();

  async function serve(socket: Socket): Promise<void> {
    const gone = new Promise((resolve) => socket.once("close", resolve));
    const copy = await mkdtemp(join(copies, "copy-"));
    await serialize("copy", async () => socket.destroyed || (await copyDatabaseFiles(pool, dataDir, copy))).then(
      () => answer(socket, { copy: basename(copy) }),
      (error) => refuse(socket, error),
    );
    await gone;
    // If the server is stopping, the command keeps reading and deletes the copy itself.
    if (server.listening) await rm(copy, { recursive: true, force: true });
  }
  function refuse(socket: Socket, error: unknown): void {
    log.error({ error }, "the copy for a backup failed");
    answer(socket, { failure: `${errorCodeOf(error) ?? "see its log"}` });
    socket.destroySoon();
  }

  const server = createServer((socket) => {
    clients.add(socket);
    socket.on("close", () => clients.delete(socket)).on("error", () => socket.destroy());
    serve(socket.resume()).catch((error) => refuse(socket, error));
  });
  await withShortPath(copies, (shortcut) => once(server.listen(join(shortcut, SOCKET)), "listening"));
  return async () => {
    server.close();
    await serialize("copy", async () => undefined);
    for (const socket of clients) socket.destroySoon();
    await rm(join(copies, SOCKET), { force: true });
  };
}

function answer(socket: Socket, message: Answer): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** PGlite has no background writer, so its files do not change while its only connection is checked out. */
async function copyDatabaseFiles(pool: Pool, dataDir: string, copy: string): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query("CHECKPOINT");
    await cp(databaseIn(dataDir), databaseIn(copy), { recursive: true, mode: constants.COPYFILE_FICLONE });
  } finally {
    client.release();
  }
}

/** Deletes copies left behind when both the server and the command were killed. Call it under the data folder's lock. */
export async function removeAbandonedCopies(dataDir: string): Promise<void> {
  const copies = copiesIn(dataDir);
  for (const name of await readdir(copies).catch(() => [])) {
    if (name === SOCKET) continue;
    try {
      const release = await lockFolder(join(copies, name));
      await rm(join(copies, name), { recursive: true, force: true }).finally(release);
    } catch (error) {
      if (!(error instanceof FolderInUse)) throw error;
    }
  }
}

/** Asks the running server for a copy of its database, and deletes the copy when `use` ends. */
export async function withLiveCopy<T>(dataDir: string, use: (folder: string) => Promise<T>): Promise<T> {
  const socket = await withShortPath(copiesIn(dataDir), async (shortcut) => {
    const calling = connect(join(shortcut, SOCKET));
    await once(calling, "connect");
    return calling;
  }).catch(() => {
    throw new SetupError(
      `Another Ibid process is using ${dataDir} and does not accept backup requests: it is starting, stopping or of an older release, or is a backup or restore itself. Try again in a moment, or stop it.`,
    );
  });
  try {
    const message = await readAnswer(socket);
    if ("failure" in message) {
      throw new SetupError(
        `The server could not copy its database (${message.failure}). It needs room for one copy in ${dataDir}.`,
      );
    }
    const copy = join(copiesIn(dataDir), message.copy);
    const release = await lockFolder(copy);
    return await use(databaseIn(copy)).finally(() => rm(copy, { recursive: true, force: true }).finally(release));
  } finally {
    socket.destroy();
  }
}

function readAnswer(socket: Socket): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new SetupError("The server stopped answering during the backup. Run it again."));
    let text = "";
    socket.setTimeout(TIMEOUT_MS, giveUp).on("error", giveUp).on("close", giveUp);
    socket.on("data", (chunk) => {
      text += chunk;
      if (text.endsWith("\n")) resolve(JSON.parse(text));
    });
  });
}
