import type { Verification } from "../../domain/citation.ts";
import type { MemoryView } from "../../domain/memory.ts";
import type { Ranking } from "../../search/memory-index.ts";
import type { CachedMemory, MemoryCache } from "./memory-cache.ts";
import type { MemoryRow } from "./memory-row.ts";

export interface Examined {
  memory: MemoryRow;
  verification: Verification;
  withheld: boolean;
  view(options: { diffs?: boolean }): Promise<MemoryView> | MemoryView;
}

/** A cache as one request sees it: for one viewer, at one moment and, for facts, at one commit. */
export interface RecallView {
  cache: MemoryCache;
  /** It has not expired, and a preference belongs to the active billing entity. */
  holds(item: CachedMemory): boolean;
  /** False only where it is certain that the memory is not recalled here. */
  mayRecall(item: CachedMemory): boolean;
  countLikely(ranking: Ranking<CachedMemory>): number;
  /** Null for one that was just deleted. */
  examine(item: CachedMemory): Promise<Examined | null>;
}
