import { LRUCache } from "lru-cache";
import type { Clock } from "./clock.ts";

/** `bypassCache` loads a new value, which replaces the cached one. */
export type AsyncCache = <T>(key: string, load: () => Promise<T>, bypassCache?: boolean) => Promise<T>;

/** An LRU cache of promises. Concurrent callers of one key share one load, and failures are not cached. */
export function createAsyncCache(options: { max: number; expiry?: { clock: Clock; afterMs: number } }): AsyncCache {
  const entries = new LRUCache<string, { value: Promise<unknown>; expiresAt: number }>({ max: options.max });
  return <T>(key: string, load: () => Promise<T>, bypassCache = false) => {
    const now = options.expiry?.clock.now().getTime() ?? 0;
    const found = entries.get(key);
    if (found && found.expiresAt > now && !bypassCache) return found.value as Promise<T>;
    const value = load();
    entries.set(key, { value, expiresAt: now + (options.expiry?.afterMs ?? Number.POSITIVE_INFINITY) });
    value.catch(() => entries.peek(key)?.value === value && entries.delete(key));
    return value;
  };
}
