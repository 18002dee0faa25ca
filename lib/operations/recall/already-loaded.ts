import { isAsLearned } from "../../domain/learning.ts";
import { GlobSet } from "../../text/glob/glob-set.ts";
import type { CachedMemory } from "../memories/memory-cache.ts";

/** A step budget for glob matching, far above what ordinary globs need. */
const STEPS_PER_FACT = 10_000;

/** Returns a test for facts that were learned from one of these instruction files, and not reworded since. */
export function alreadyLoaded(globs: string[] = []): (item: CachedMemory) => boolean {
  if (globs.length === 0) return () => false;
  const loaded = new GlobSet(globs);
  return ({ row, paths }) =>
    isAsLearned(row, "instructions") && loaded.matchesAny(paths, paths.join("\n"), { steps: STEPS_PER_FACT });
}
