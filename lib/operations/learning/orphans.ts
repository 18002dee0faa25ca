import { IbidError } from "../../base/errors.ts";
import { verifyFact } from "../../citations/verify.ts";
import type { Verification } from "../../domain/citation.ts";
import { LEARNER } from "../../domain/learning.ts";
import type { FileFact } from "../../learning/files/file-fact.ts";
import type { Context } from "../context.ts";
import { findFacts } from "../facts/fact.ts";
import type { Repository } from "../repositories/repository.ts";
import { readerOf } from "../repositories/resolve-ref.ts";
import { dropLessons } from "./lesson.ts";

/** A fact that was read off a file which no longer says so, as it stands at the default branch's head. */
export interface Orphan extends Verification {
  id: string;
  suggested: boolean;
}

export async function findOrphans(context: Context, repository: Repository, ids: string[], head: string) {
  const orphans: Orphan[] = [];
  const state = { in: ["active" as const, "suggested" as const] };
  for (const fact of await findFacts(context, repository, { id: { in: ids }, writtenBy: LEARNER, state })) {
    const { verdict, placements } = await verifyFact(readerOf(context, repository), fact, head);
    if (verdict === "unknown") throw new IbidError("github_unavailable", "Some cited code could not be read.");
    orphans.push({ id: fact.id, suggested: fact.state === "suggested", verdict, placements });
  }
  return orphans;
}

/** The ids of those whose lines have become these. */
export function predecessorsOf(orphans: Orphan[], places: FileFact["places"]): string[] {
  const overlaps = (placement: Orphan["placements"][number]) =>
    placement?.status !== "gone" &&
    places.some(
      ({ path, range }) =>
        placement?.range &&
        placement.path === path &&
        placement.range.start <= range.end &&
        placement.range.end >= range.start,
    );
  return orphans.filter(({ placements, suggested }) => !suggested && placements.some(overlaps)).map(({ id }) => id);
}

/** A stale or replaced one stays until it expires, for the branches on which it holds. The rest would mislead. */
export async function dropUnsupported(context: Context, repository: Repository, orphans: Orphan[], head: string) {
  const ids = orphans
    .filter(({ verdict, suggested }) => suggested || verdict === "verified" || verdict === "edited")
    .map(({ id }) => id);
  if (ids.length === 0) return;
  const successors = await findFacts(context, repository, { replacesIds: { hasSome: ids } });
  const replaced = new Set(successors.flatMap(({ replacesIds }) => replacesIds));
  await dropLessons(
    context,
    repository,
    ids.filter((id) => !replaced.has(id)),
    head,
  );
}
