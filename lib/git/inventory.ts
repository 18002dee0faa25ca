import { lstat, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { errorCodeOf } from "../base/errors.ts";
import { CorruptMirror } from "./run-git.ts";

// Git reports "missing" both for an object that was never fetched and for one lost to corruption, and a verdict may
// rely only on the first. So each fetch ends by listing the object files. A mirror without this inventory is not
// trusted.

export interface Inventory {
  /** The mirror's size on disk. */
  bytes: number;
  /** Such as `objects/pack/pack-….idx` and `objects/ab/cdef…`. */
  files: string[];
}

const holdsObjects = /^objects\/(?:[0-9a-f]{2}\/[0-9a-f]{38}|pack\/pack-\w+\.(?:pack|idx))$/;
const leftOver = /^objects\/\w+\/\.?tmp[_-]/;
const END = "end";

export const inventoryPath = (gitDir: string) => join(gitDir, "inventory");

export function isGone(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR", "EISDIR"].includes(`${errorCodeOf(error)}`);
}

/** Also deletes the temporary files of a failed fetch, so no fetch may be running. */
export async function takeInventory(gitDir: string): Promise<Inventory> {
  const inventory: Inventory = { bytes: 0, files: [] };
  async function visit(name: string): Promise<void> {
    const path = join(gitDir, name);
    if (leftOver.test(name)) return rm(path, { recursive: true, force: true });
    const stats = await lstat(path);
    inventory.bytes += Math.max(stats.size, stats.blocks * 512);
    if (holdsObjects.test(name)) inventory.files.push(name);
    if (!stats.isDirectory()) return;
    await Promise.all((await readdir(path)).map((inner) => visit(name ? `${name}/${inner}` : inner)));
  }
  await visit("");
  return inventory;
}

export async function writeInventory(gitDir: string, { bytes, files }: Inventory): Promise<void> {
  const path = inventoryPath(gitDir);
  await writeFile(`${path}.new`, [bytes, ...files, END].join("\n"));
  await rename(`${path}.new`, path);
}

export async function readInventory(gitDir: string): Promise<Inventory> {
  const [bytes = "", ...files] = (await readFile(inventoryPath(gitDir), "latin1")).split("\n");
  if (!/^\d+$/.test(bytes) || files.pop() !== END || !files.every((file) => holdsObjects.test(file))) {
    throw new CorruptMirror("The mirror's inventory cannot be read");
  }
  return { bytes: Number(bytes), files };
}
