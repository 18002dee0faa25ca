import { constants } from "node:fs";
import { lstat, open, readlink, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errorCodeOf } from "../base/errors.ts";
import { limits } from "../domain/limits.ts";

/** Reads a file as git would store it, so a symlink yields its target path. Null if it is missing or outside the tree. */
export async function readDiskFile(root: string, path: string): Promise<Buffer | "too_large" | null> {
  if (path.split("/").includes("..")) return null;
  try {
    const file = join(await realpath(root), path);
    if ((await realpath(dirname(file))) !== dirname(file)) return null;
    const stats = await lstat(file);
    if (stats.isSymbolicLink()) return await readlink(file, "buffer");
    if (!stats.isFile()) return null;
    if (stats.size > limits.citedFileBytes) return "too_large";
    // These flags guard against the file being replaced by a symlink or a FIFO since `lstat`.
    const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return await handle.readFile().finally(() => handle.close());
  } catch (error) {
    if (errorCodeOf(error) === "ENOENT" || errorCodeOf(error) === "ENOTDIR") return null;
    throw error;
  }
}
