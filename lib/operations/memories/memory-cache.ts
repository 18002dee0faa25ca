import { LRUCache } from "lru-cache";
import type { IndexRow, MemoryRow } from "../../db/hot-queries.ts";
import type { Verification } from "../../domain/citation.ts";
import { isAsLearned, ruleKinds } from "../../domain/learning.ts";
import { shortId } from "../../domain/memory.ts";
import { MemoryIndex } from "../../search/memory-index.ts";

/** A memory as the search index holds it. Times are in milliseconds. */
export interface CachedMemory {
  id: string;
  text: string;
  subject: string;
  reason: string;
  globs: string[];
  paths: string[];
  usefulness: number;
  weight: number;
  isCommand: boolean;
  createdAt: number;
  expiresAt: number;
  /** Approved, and not voted down. Whether it is superseded depends on the commit. */
  standing: boolean;
  /** It is recalled on the default branch, which is the best guess for a commit where it has not been verified. */
  likely: boolean;
  countsUntil: number;
  row: IndexRow;
}

/** A memory with its parsed citations, and its cached verifications at recent commits. */
export interface Opened {
  item: CachedMemory;
  memory: MemoryRow;
  citationsJson: string;
  verifications: Map<string | null, Verification>;
}

/** A rule from a file has to match a task better than a stored fact, to rank before it. */
const RULE_WEIGHT = 0.7;
const MAX_OPENED = 10_000;

/** The in-process cache and search index of one repository's facts, or one person's preferences. */
export class MemoryCache {
  readonly index = new MemoryIndex<CachedMemory>();
  readonly opened = new LRUCache<string, Opened>({ maxSize: MAX_OPENED, sizeCalculation: () => 1 });
  /** Ids that have not been compared for duplicates yet, oldest first. */
  readonly uncompared = new Set<string>();
  /** For each id, those found to reword or contradict it. They may have changed since. */
  readonly twins = new Map<string, string[]>();
  /** The holder's `factsVersion` or `preferencesVersion` up to which the cache is current. */
  version = -1;
  readonly #replacementIds = new Map<string, Set<string>>();

  put(row: IndexRow): void {
    const { id, text, subject, reason, globs, usefulness, state } = row;
    if (this.index.get(id)?.row.statementKey !== row.statementKey) this.uncompared.add(id);
    this.#unlink(id);
    const paths = row.placements.flatMap((placement) => placement?.path ?? []);
    const createdAt = (row.restatedAt ?? row.createdAt).getTime();
    const expiresAt = row.expiresAt.getTime();
    const standing = state === "active" || state === "superseded";
    const likely = state === "active" && !row.withheld;
    this.index.put({
      id,
      text,
      subject,
      reason,
      globs,
      paths,
      usefulness,
      weight: isAsLearned(row, ...ruleKinds) ? RULE_WEIGHT : 1,
      isCommand: isAsLearned(row, "commands"),
      createdAt,
      expiresAt,
      standing,
      likely,
      countsUntil: likely ? expiresAt : 0,
      row,
    });
    for (const replaced of row.replacesIds) {
      this.#replacementIds.set(replaced, (this.#replacementIds.get(replaced) ?? new Set<string>()).add(id));
    }
  }

  remove(id: string): void {
    this.#unlink(id);
    this.index.remove(id);
    this.opened.delete(id);
    this.uncompared.delete(id);
    this.twins.delete(id);
  }

  withShortIds(ids: string[] = []): CachedMemory[] {
    const wanted = new Set(ids);
    return wanted.size > 0 ? [...this.index.values()].filter(({ id }) => wanted.has(shortId(id))) : [];
  }

  replacementsOf({ id }: CachedMemory): CachedMemory[] {
    return [...(this.#replacementIds.get(id) ?? [])].flatMap((replacement) => this.index.get(replacement) ?? []);
  }

  #unlink(id: string): void {
    for (const replaced of this.index.get(id)?.row.replacesIds ?? []) {
      const ids = this.#replacementIds.get(replaced);
      if (ids?.delete(id) && ids.size === 0) this.#replacementIds.delete(replaced);
    }
  }
}

export type MemoryCaches = LRUCache<string, MemoryCache>;

const MAX_CACHED = 300_000;
const IDLE_MS = 60 * 60_000;

/** An LRU, bounded by the total number of memories. Idle caches expire, which also drops rows deleted on other servers. */
export function createMemoryCaches(): MemoryCaches {
  return new LRUCache({ maxSize: MAX_CACHED, ttl: IDLE_MS, ttlAutopurge: true });
}

export function isInUse({ standing, expiresAt }: CachedMemory, now: number): boolean {
  return standing && expiresAt > now;
}
