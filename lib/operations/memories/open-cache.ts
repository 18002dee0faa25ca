import { batched } from "../../base/batched.ts";
import { inSlices, type Work } from "../../base/work.ts";
import type { Holder, IndexRow } from "../../db/hot-queries.ts";
import type { RecallRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { type CachedMemory, MemoryCache, type Opened } from "./memory-cache.ts";
import { preselectionFor } from "./preselect.ts";

// Loads a `MemoryCache` from the database, and keeps it current.

/** Small, since a hook may have to wait for one. */
const BATCH_SIZE = 250;
/** Citations are most of a fact's size. Past this many facts, they are read when they are needed. */
const KEPT_WITH_CITATIONS = 20_000;
/** What an empty cache costs, counted in memories. */
const CACHE_OVERHEAD = 20;

/** How many facts of each kind SQL picks for a hook. */
const PRESELECTED = 150;
/** A prompt's hook often follows the start's at once, while a restarted server is still busy. */
const LOAD_DELAY_MS = 2000;

const keyOf = ({ scope, id }: Holder) => `${scope} ${id}`;

export function openFactCache(context: Context, { id, factsVersion, removedIn }: Repository): Promise<MemoryCache> {
  return openCache(context, { scope: "repository", id }, factsVersion, removedIn);
}

/** After a write in the background, so that the next recall need not load its rows. */
export async function refreshFactCache(context: Context, id: bigint): Promise<void> {
  const holder = { scope: "repository", id } as const;
  const row = context.memoryCaches.has(keyOf(holder)) && (await context.hot.repository({ id }));
  if (row) await openCache(context, holder, row.factsVersion, row.removedIn);
}

/**
 * A hook cannot wait for a large index to load. Until that is done, it gets a small one of its own, with the facts
 * that SQL finds likeliest, and the loading pauses for it.
 */
export async function withFactCache<T>(
  context: Context,
  repository: Repository,
  request: RecallRequest,
  use: (cache: MemoryCache) => Promise<T>,
): Promise<T> {
  const key = keyOf({ scope: "repository", id: repository.id });
  if (!request.moment || context.memoryCaches.has(key)) return use(await openFactCache(context, repository));
  const answer = await context.oneAtATime(`batch ${key}`, async () => {
    const wanted = preselectionFor(request, request.exclude);
    const rows = await context.hot.preselectedFacts(repository.id, wanted, context.clock.now(), PRESELECTED);
    const cache = new MemoryCache();
    await inSlices(putAll(cache, rows));
    cache.version = repository.factsVersion;
    return use(cache);
  });
  const load = () =>
    openFactCache(context, repository).catch((err) => context.log.info({ err }, "Indexing the facts was cut short"));
  setTimeout(load, LOAD_DELAY_MS).unref();
  return answer;
}

export function openPreferenceCache(
  context: Context,
  person: { id: bigint; preferencesVersion: number },
): Promise<MemoryCache> {
  return openCache(context, { scope: "user", id: person.id }, person.preferencesVersion, person.preferencesVersion);
}

/**
 * Brings the cache up to the versions that this request read from the database, so a delete on another server holds at
 * once.
 */
async function openCache(context: Context, holder: Holder, version: number, removedIn: number): Promise<MemoryCache> {
  const key = keyOf(holder);
  const known = context.memoryCaches.get(key, { updateAgeOnGet: true });
  if (known && known.version >= version) return known;
  return context.oneAtATime(`cache ${key}`, async () => {
    const cache = context.memoryCaches.get(key) ?? new MemoryCache();
    if (cache.version >= version) return cache;
    if (cache.index.size > 0 && removedIn > cache.version) {
      await inSlices(removeOthers(cache, new Set(await context.hot.memoryIds(holder))));
    }
    for (let after: { changedIn: number; id?: string } | undefined = { changedIn: cache.version }; after; ) {
      const start = after;
      const rows: IndexRow[] = await context.oneAtATime(`batch ${key}`, async () => {
        const batch = await context.hot.changedMemories(
          holder,
          start,
          BATCH_SIZE,
          cache.index.size < KEPT_WITH_CITATIONS,
        );
        await inSlices(putAll(cache, batch));
        return batch;
      });
      after = rows[BATCH_SIZE - 1];
    }
    keep(context, holder, cache, version);
    return cache;
  });
}

function keep(context: Context, holder: Holder, cache: MemoryCache, version: number): void {
  cache.version = version;
  // The LRU reads an entry's size only when it is inserted.
  context.memoryCaches.delete(keyOf(holder));
  context.memoryCaches.set(keyOf(holder), cache, { size: cache.index.size + CACHE_OVERHEAD });
}

function* putAll(cache: MemoryCache, rows: IndexRow[]): Work<void> {
  for (const row of rows) {
    cache.put(row);
    yield;
  }
}

function* removeOthers(cache: MemoryCache, kept: Set<string>): Work<void> {
  for (const { id } of [...cache.index.values()].filter(({ id }) => !kept.has(id))) {
    cache.remove(id);
    yield;
  }
}

/** Evicts deleted memories from this process's cache. Other servers notice at their next request. */
export function evict(context: Context, holder: Holder, deleted: { id: string }[]): void {
  const cache = context.memoryCaches.peek(keyOf(holder));
  for (const { id } of deleted) cache?.remove(id);
}

/** Returns a loader for a cached memory's citations and author. It gives null for one that was just deleted. */
export function opener(context: Context, cache: MemoryCache): (item: CachedMemory) => Promise<Opened | null> {
  const readCitations = batched(async (ids: string[]) => {
    return new Map((await context.hot.citations(ids)).map(({ id, citations }) => [id, citations]));
  });
  async function open(item: CachedMemory, earlier?: Opened): Promise<Opened | null> {
    const citationsJson = item.row.citations ?? (await readCitations(item.id));
    if (!citationsJson) return null;
    // A vote or a delivery rewrites the row, but a verification depends only on the text and the citations.
    const same = earlier?.citationsJson === citationsJson && earlier.item.text === item.text ? earlier : undefined;
    const citations = same?.memory.citations ?? JSON.parse(citationsJson);
    const memory = { ...item.row, watchKeys: [], pendingEdit: null, citations, author: null };
    const opened = { item, memory, citationsJson, verifications: same?.verifications ?? new Map() };
    if (cache.index.get(item.id) === item) cache.opened.set(item.id, opened);
    return opened;
  }
  return async (item) => {
    const known = cache.opened.get(item.id);
    const opened = known?.item === item ? known : await open(item, known);
    // A login can change without the memory changing.
    if (opened) opened.memory.author = await authorOf(context, item.row.authorId);
    return opened;
  };
}

function authorOf(context: Context, id: bigint | null) {
  if (id === null) return null;
  return context.recent(`author ${id}`, async () =>
    context.db.user.findUnique({ where: { id }, select: { login: true } }),
  );
}
