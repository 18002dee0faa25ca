import { inSlices, type Work } from "../../base/work.ts";
import { countFactsCiting, type FactCount, listCitedPaths } from "../../db/cited-path-queries.ts";
import { matchesSensitiveGlob } from "../../domain/guard/sensitive-globs.ts";
import { isSensitivePath } from "../../domain/guard/sensitive-paths.ts";
import type { Context } from "../context.ts";

/** Keeps each query short, since the embedded database has one connection. A larger repository is a batch by itself. */
const FACTS_PER_BATCH = 20_000;

/**
 * Counts the facts that cite a file which becomes sensitive (`hidden`), and those that cite one which no longer is
 * (`revealed`). `affected` has both, with each fact counted once.
 */
export async function countSensitiveFacts(context: Context, ownerId: bigint, before: string[], after: string[]) {
  const counts = { hidden: 0, revealed: 0, affected: [] as FactCount[] };
  if (before.every((glob) => after.includes(glob)) && after.every((glob) => before.includes(glob))) return counts;
  const now = context.clock.now();
  for (const repositoryIds of await repositoryBatches(context, ownerId)) {
    const paths = await listCitedPaths(context.db, repositoryIds, now);
    const hidden = await inSlices(newlySensitive(paths, before, after));
    const revealed = await inSlices(newlySensitive(paths, after, before));
    const count = (cited: string[]) => countFactsCiting(context.db, repositoryIds, cited, now);
    const ofHidden = await count(hidden);
    const ofRevealed = await count(revealed);
    const mayOverlap = hidden.length > 0 && revealed.length > 0;
    counts.hidden += totalOf(ofHidden);
    counts.revealed += totalOf(ofRevealed);
    counts.affected = counts.affected.concat(
      mayOverlap ? await count([...hidden, ...revealed]) : [...ofHidden, ...ofRevealed],
    );
  }
  return counts;
}

export function totalOf(counts: FactCount[]): number {
  return counts.reduce((total, { count }) => total + count, 0);
}

async function repositoryBatches(context: Context, ownerId: bigint): Promise<bigint[][]> {
  const repositories = await context.db.repository.findMany({
    where: { ownerId, slug: { not: null }, factCount: { gt: 0 } },
    select: { id: true, factCount: true },
  });
  const batches: { ids: bigint[]; facts: number }[] = [];
  for (const { id, factCount } of repositories) {
    const last = batches.at(-1);
    if (last && last.facts + factCount <= FACTS_PER_BATCH) {
      last.ids.push(id);
      last.facts += factCount;
    } else batches.push({ ids: [id], facts: factCount });
  }
  return batches.map(({ ids }) => ids);
}

/** No glob is negated, so only the added ones can match a path that the former ones did not. */
function* newlySensitive(paths: string[], former: string[], next: string[]): Work<string[]> {
  const added = next.filter((glob) => !former.includes(glob));
  const matched: string[] = [];
  if (added.length === 0) return matched;
  for (const path of paths) {
    if (matchesSensitiveGlob(path, added) && !matchesSensitiveGlob(path, former) && !isSensitivePath(path)) {
      matched.push(path);
    }
    yield;
  }
  return matched;
}
