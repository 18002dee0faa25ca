import { constants } from "node:fs";
import { lstat, open, readlink, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errorCodeOf } from "../base/errors.ts";
import { limits } from "../domain/limits.ts";

/** A file as git would store it, so a symbolic link reads as the path that it holds. Null if there is none in the tree. */
export async function readDiskFile(root: string, path: string): Promise<Buffer | "too_large" | null> {
  if (path.split("/").includes("..")) return null;
  try {
    const file = join(await realpath(root), path);
    if ((await realpath(dirname(file))) !== dirname(file)) return null;
    const stats = await lstat(file);
    if (stats.isSymbolicLink()) return await readlink(file, "buffer");
    if (!stats.isFile()) return null;
    if (stats.size > limits.citedFileBytes) return "too_large";
    // The flags hold even if a link or a pipe has taken the file's place meanwhile.
    const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return await handle.readFile().finally(() => handle.close());
  } catch (error) {
    if (errorCodeOf(error) === "ENOENT" || errorCodeOf(error) === "ENOTDIR") return null;
    throw error;
  }
}
