import { isAsLearned } from "../../domain/learning.ts";
import { GlobSet } from "../../search/glob-set.ts";
import type { CachedMemory } from "../memories/memory-cache.ts";

/** Far more than any honest list of globs takes. */
const STEPS_PER_FACT = 10_000;

/** Tells the facts that were read off one of these instruction files, and that nobody has reworded since. */
export function alreadyLoaded(globs: string[] = []): (item: CachedMemory) => boolean {
  if (globs.length === 0) return () => false;
  const loaded = new GlobSet(globs);
  return ({ row, paths }) =>
    isAsLearned(row, "instructions") && loaded.matchesAny(paths, paths.join("\n"), { steps: STEPS_PER_FACT });
}
