import { IbidError } from "../../base/errors.ts";
import { verifyFact } from "../../citations/verify.ts";
import type { Verification } from "../../domain/citation.ts";
import { LEARNER } from "../../domain/learning.ts";
import type { FileFact } from "../../learning/file-fact.ts";
import type { Context } from "../context.ts";
import { findFacts } from "../facts/fact.ts";
import type { Repository } from "../repositories/repository.ts";
import { readerOf } from "../repositories/resolve-ref.ts";
import { deleteUnendorsedFacts } from "./learned-fact.ts";

/** A learned fact that its file no longer states, with its verdict on the default branch. */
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

export function overlaps(placements: Verification["placements"], places: FileFact["places"]): boolean {
  const found = placements.flatMap((placement) =>
    placement?.range && placement.status !== "gone" ? { ...placement.range, path: placement.path } : [],
  );
  return found.some((own) =>
    places.some(({ path, range }) => own.path === path && own.start <= range.end && own.end >= range.start),
  );
}

/** The ids of the orphans whose cited lines overlap these places. A table's header is shared by all its rows. */
export function predecessorsOf(orphans: Orphan[], places: FileFact["places"]): string[] {
  const own = places.some(({ written }) => written) ? places.filter(({ written }) => written) : places;
  return orphans.filter(({ placements, suggested }) => !suggested && overlaps(placements, own)).map(({ id }) => id);
}

/**
 * Deletes orphans that would still be recalled. Stale or replaced ones stay for other branches, as do those whose
 * successor waits for approval. It loops, since a delete can restore a replaced fact.
 */
export async function dropUnsupported(context: Context, repository: Repository, unsaid: string[], head: string) {
  for (let dropped = unsaid.length; dropped > 0; ) {
    const ids = (await findOrphans(context, repository, unsaid, head))
      .filter(({ verdict, suggested }) => suggested || verdict === "verified" || verdict === "edited")
      .map(({ id }) => id);
    const waiting = await findFacts(context, repository, { state: "suggested", replacesIds: { hasSome: ids } });
    const awaited = new Set(waiting.flatMap(({ replacesIds }) => replacesIds));
    const unsupported = ids.filter((id) => !awaited.has(id));
    dropped = await deleteUnendorsedFacts(context, repository, unsupported, head);
  }
}
