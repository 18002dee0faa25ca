import { LRUCache } from "lru-cache";
import { createKeyedMutex } from "../base/keyed-mutex.ts";
import { createLimiter } from "../base/limiter.ts";
import type { Log } from "../base/log.ts";
import { DiskUsage } from "./disk-usage.ts";
import { createObjectCache } from "./git-reader.ts";
import { ProcessSlots } from "./process-slots.ts";
import { Mirror } from "./repository-mirror.ts";

export type Mirrors = ReturnType<typeof createMirrors>;

const defaults = {
  maxBytes: Number.POSITIVE_INFINITY,
  /** A mirror used this recently is not evicted, since a request reads it many times with short gaps. */
  idleMs: 5000,
  mirrorsInMemory: 2000,
  readers: 64,
  commands: 16,
  firstFetches: 4,
  updates: 8,
};

const IDS_PER_QUERY = 5000;
const TRIM_AGAIN_MS = 1000;

/** The disk cache of mirrors. Over its limit it evicts the least recently used, but never the newest or one in use. */
export function createMirrors(folder: string, options: Partial<typeof defaults> & { log?: Log } = {}) {
  const { maxBytes, idleMs, log, ...most } = { ...defaults, ...options };
  const shared = {
    cache: createObjectCache(),
    slots: new ProcessSlots(most.readers),
    commands: createLimiter(most.commands),
    firstFetches: createLimiter(most.firstFetches),
    updates: createLimiter(most.updates),
  };
  const diskUsage = new DiskUsage(folder);
  const recent = new LRUCache<bigint, Mirror>({ max: most.mirrorsInMemory });
  // A folder must have only one `Mirror` object, so one evicted from `recent` is found here while anything references
  // it.
  const alive = new Map<bigint, WeakRef<Mirror>>();
  const collected = new FinalizationRegistry<bigint>((id) => alive.get(id)?.deref() ?? alive.delete(id));
  const serialize = createKeyedMutex<"trim" | "sweep">();
  let nextTrim: NodeJS.Timeout | undefined;
  let isClosed = false;

  function mirrorOf(id: bigint): Mirror {
    const known = alive.get(id)?.deref();
    if (known) return known;
    const mirror = new Mirror(diskUsage.pathOf(id), {
      ...shared,
      used: () => diskUsage.use(id),
      resized(bytes) {
        diskUsage.resize(id, bytes);
        if (bytes !== null) trimAfter(0);
      },
      makeRoom: () => shrinkTo(diskUsage.bytes / 2, diskUsage.leastRecentFirst()),
      damaged: (error) => log?.warn({ error, repositoryId: `${id}` }, "a mirror is damaged, and is fetched again"),
    });
    alive.set(id, new WeakRef(mirror));
    collected.register(mirror, id);
    return mirror;
  }

  /** Returns whether any mirror was evicted. */
  async function shrinkTo(bytes: number, candidates: bigint[]): Promise<boolean> {
    let evicted = false;
    for (const id of candidates) {
      if (diskUsage.bytes <= bytes || isClosed) break;
      evicted = (await mirrorOf(id).evict(idleMs).catch(undeletable(id))) || evicted;
    }
    return evicted;
  }

  const undeletable = (id: bigint) => (error: unknown) => {
    log?.error({ error, repositoryId: `${id}` }, "a mirror could not be deleted");
    return false;
  };

  function trim(): Promise<void> {
    return serialize("trim", async () => {
      if (diskUsage.bytes > maxBytes) await shrinkTo(maxBytes, diskUsage.leastRecentFirst().slice(0, -1));
      trimAfter(TRIM_AGAIN_MS);
    });
  }

  function trimAfter(ms: number): void {
    if (isClosed || nextTrim || diskUsage.bytes <= maxBytes || diskUsage.count < 2) return;
    nextTrim = setTimeout(() => {
      nextTrim = undefined;
      void trim();
    }, ms).unref();
  }

  return {
    of(id: bigint) {
      const mirror = recent.get(id) ?? mirrorOf(id);
      recent.set(id, mirror);
      return mirror;
    },
    /** The disk usage of this server's mirrors. */
    usage: () => ({ bytes: diskUsage.bytes, repositories: diskUsage.count }),
    /** Rescans the disk, deletes the mirrors that `served` does not return, and evicts down to the size limit. */
    sweep: (served: (repositoryIds: bigint[]) => Promise<bigint[]>) =>
      serialize("sweep", async () => {
        await diskUsage.scan((id) => alive.get(id)?.deref()?.isBusy ?? false);
        try {
          const all = diskUsage.leastRecentFirst();
          for (let from = 0; from < all.length && !isClosed; from += IDS_PER_QUERY) {
            const ids = all.slice(from, from + IDS_PER_QUERY);
            const kept = new Set(await served(ids));
            for (const id of ids) if (!kept.has(id)) await mirrorOf(id).remove().catch(undeletable(id));
          }
        } finally {
          await trim();
        }
      }),
    close() {
      isClosed = true;
      clearTimeout(nextTrim);
      for (const mirror of alive.values()) mirror.deref()?.close();
    },
  };
}
