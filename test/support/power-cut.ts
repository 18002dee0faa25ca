import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join, relative } from "node:path";
import { onTestFinished, vi } from "vitest";

const idOf = ({ ino, birthtimeMs }) => `${ino} ${birthtimeMs}`;

/**
 * Records what each `fsync` of this thread puts on the disk below a folder: a file's bytes, or a folder's names.
 * That is all that a power cut is sure to leave. It needs Linux's /proc.
 */
export function watchSyncs(root) {
  const realRoot = fs.realpathSync(root);
  const synced = new Map();
  const calls = [];
  const { fsyncSync } = fs;
  const spy = vi.spyOn(fs, "fsyncSync").mockImplementation((descriptor) => {
    fsyncSync(descriptor);
    const path = fs.readlinkSync(`/proc/self/fd/${descriptor}`);
    const stats = fs.fstatSync(descriptor);
    const entryOf = (name) => ({ name, stats: fs.lstatSync(join(path, name)) });
    synced.set(idOf(stats), stats.isDirectory() ? fs.readdirSync(path).map(entryOf) : fs.readFileSync(path));
    calls.push(relative(realRoot, path));
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });

  function rebuild(stats, target) {
    const content = synced.get(idOf(stats));
    if (!stats.isDirectory()) return fs.writeFileSync(target, content ?? "");
    fs.mkdirSync(target, { recursive: true, mode: 0o700 });
    for (const entry of content ?? []) rebuild(entry.stats, join(target, entry.name));
  }

  return {
    /** The paths that were synced since it was last called. */
    takeCalls: () => calls.splice(0),
    /** Writes what has been synced, and nothing else, into another folder. */
    cutPower: (target) => rebuild(fs.statSync(root), target),
  };
}
