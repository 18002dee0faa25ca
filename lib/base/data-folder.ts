import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { mkdtemp, readdir, readFile, realpath, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorCodeOf, SetupError } from "./errors.ts";
import { makeFolderDurably, renameDurably } from "./fsync.ts";

export class FolderInUse extends SetupError {
  constructor(folder: string) {
    super(`Another Ibid process is using ${folder}. Stop it, or choose a folder with --data-dir.`);
  }
}

/**
 * Locks a folder for this process, and returns the unlock function. Each process listens on its own Unix socket in the
 * folder and then tries to connect to the others. A socket dies with its process, so `kill -9` leaves no stale lock.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const locks = join(folder, "locks");
  try {
    makeFolderDurably(locks);
  } catch (error) {
    throw new SetupError(`Cannot write to ${folder} (${errorCodeOf(error)}). Choose another folder with --data-dir.`);
  }
  const own = randomBytes(6).toString("hex");
  const server = createServer((socket) => socket.destroy()).unref();
  const release = async () => {
    server.close();
    await rm(join(locks, own), { force: true });
  };
  try {
    await withShortPath(locks, async (shortcut) => {
      await once(server.listen(join(shortcut, own)), "listening");
      for (const other of await readdir(locks)) {
        if (other === own) continue;
        if (await isListening(join(shortcut, other))) throw new FolderInUse(folder);
        await rm(join(locks, other), { force: true });
      }
    });
    return release;
  } catch (error) {
    await release();
    throw error;
  }
}

/** A Unix socket's path is limited to about 100 bytes, so this passes `use` a short symlink to the folder. */
export async function withShortPath<T>(folder: string, use: (shortcut: string) => Promise<T>): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), "ibid-"));
  try {
    const shortcut = join(scratch, "l");
    await symlink(await realpath(folder), shortcut);
    return await use(shortcut);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function isListening(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(socketPath, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on("error", (error) => resolve(!["ECONNREFUSED", "ENOENT", "ENOTSOCK"].includes(`${errorCodeOf(error)}`)));
  });
}

export async function existingFolderSecret(folder: string): Promise<string | undefined> {
  try {
    return (await readFile(join(folder, "secret"), "utf8")).trim();
  } catch (error) {
    if (errorCodeOf(error) !== "ENOENT") throw error;
    return undefined;
  }
}

/** Reads or generates the secret that is used when IBID_SECRET is unset. Call it under the folder's lock. */
export async function folderSecret(folder: string): Promise<string> {
  const existing = await existingFolderSecret(folder);
  if (existing !== undefined) return existing;
  const file = join(folder, "secret");
  const secret = randomBytes(32).toString("hex");
  writeFileSync(`${file}.new`, secret, { mode: 0o600, flush: true });
  renameDurably(`${file}.new`, file);
  return secret;
}
