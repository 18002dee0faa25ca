import { anchorAt } from "../../citations/anchor.ts";
import { trackAnchor } from "../../citations/track.ts";
import { isUnchanged, type LineRange } from "../../domain/citation.ts";
import type { Signals } from "../../domain/learning.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import type { CommentEvent } from "./comment.ts";
import { unlessRefused } from "./learned-fact.ts";

export type CommentedPlace = { commit: string; path: string; range: LineRange };

/** Null unless the comment is on lines that the pull request has, and so could change. */
export function placeOf({ place }: CommentEvent): CommentedPlace | null {
  return place?.range && !place.inBase ? { commit: place.commit, path: place.path, range: place.range } : null;
}

export async function signalsOf(
  context: Context,
  repository: Repository,
  pull: Pull,
  place: CommentedPlace | null,
): Promise<Omit<Signals, "pullNumber">> {
  return {
    outcome: pull.open ? "open" : pull.mergeCommit ? "merged" : "abandoned",
    linesChanged: place && (await unlessRefused(() => changedSince(context, repository, pull, place))),
  };
}

async function changedSince(context: Context, repository: Repository, pull: Pull, place: CommentedPlace) {
  if (place.commit === pull.headCommit) return false;
  const reader = readerOf(context, repository);
  const from = await findCommit(context, repository, place.commit);
  const to = await findCommit(context, repository, pull.headCommit);
  const entry = from && (await reader.entry(from, place.path));
  if (!from || !to || !entry) return null;
  const { status } = await trackAnchor(reader, await anchorAt(reader, "", from, { ...place, entry }), to);
  return status === "unknown" ? null : !isUnchanged(status);
}
