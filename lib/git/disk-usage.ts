import { readdir, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { inventoryPath, isGone, readInventory, takeInventory } from "./inventory.ts";

interface Entry {
  bytes: number;
  usedAt: number;
  /** The last use that was persisted, as the inventory file's mtime. */
  savedUse: number;
}

const SAVE_USE_EVERY_MS = 60_000;

/** The size and last use of each mirror on disk. */
export class DiskUsage {
  bytes = 0;
  readonly #folder: string;
  readonly #entries = new Map<bigint, Entry>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  get count(): number {
    return this.#entries.size;
  }

  pathOf(id: bigint): string {
    return join(this.#folder, `${id}.git`);
  }

  leastRecentFirst(): bigint[] {
    return [...this.#entries].sort(([, a], [, b]) => a.usedAt - b.usedAt).map(([id]) => id);
  }

  resize(id: bigint, bytes: number | null, usedAt = now()): void {
    this.bytes += (bytes ?? 0) - (this.#entries.get(id)?.bytes ?? 0);
    if (bytes === null) this.#entries.delete(id);
    else this.#entries.set(id, { bytes, usedAt, savedUse: usedAt });
  }

  use(id: bigint): void {
    const entry = this.#entries.get(id);
    if (!entry) return;
    entry.usedAt = now();
    if (entry.usedAt - entry.savedUse < SAVE_USE_EVERY_MS) return;
    entry.savedUse = entry.usedAt;
    // If this fails, the mirror only seems older after a restart.
    utimes(inventoryPath(this.pathOf(id)), new Date(), new Date()).catch(() => undefined);
  }

  /** Adds the mirrors that an earlier process left on disk, and drops those that were deleted. */
  async scan(isFetching: (id: bigint) => boolean): Promise<void> {
    const before = new Map(this.#entries);
    const names = await readdir(this.#folder).catch((error) => (isGone(error) ? [] : Promise.reject(error)));
    const onDisk = new Set(names.flatMap((name) => /^([1-9]\d{0,17})\.git$/.exec(name)?.[1] ?? []).map(BigInt));
    for (const [id, entry] of before) if (!onDisk.has(id) && this.#entries.get(id) === entry) this.resize(id, null);
    for (const id of onDisk) {
      const isUnknown = () => !this.#entries.has(id) && !isFetching(id);
      const found = isUnknown() && (await measure(this.pathOf(id)));
      if (found && isUnknown()) this.resize(id, found.bytes, found.usedAt);
    }
  }
}

/** Finer than `Date.now`, so that no two uses tie. */
const now = () => performance.timeOrigin + performance.now();

/** A mirror with no inventory is never read, so it counts as the oldest and is evicted first. */
async function measure(gitDir: string): Promise<{ bytes: number; usedAt: number } | null> {
  try {
    return { bytes: (await readInventory(gitDir)).bytes, usedAt: (await stat(inventoryPath(gitDir))).mtimeMs };
  } catch {
    const inventory = await takeInventory(gitDir).catch(() => null);
    return inventory && { bytes: inventory.bytes, usedAt: 0 };
  }
}
