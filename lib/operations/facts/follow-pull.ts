import { withLanding } from "../../citations/anchor.ts";
import { followPullCitation } from "../../citations/reanchor.ts";
import { pullKey } from "../../citations/watch-keys.ts";
import type { Citation, CitedFact } from "../../domain/citation.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { carryOver } from "./follow-push.ts";
import { reviseCitations } from "./revise-citations.ts";

/** Updates the anchors of facts that cite a pull request's commits, to its current head or its merge commit. */
export async function followPull(context: Context, repository: Repository, number: number): Promise<void> {
  const pull = repository.factCount > 0 && (await context.github.pull(repository, number));
  if (!pull) return;
  await reviseCitations(context, repository, { watchKeys: { has: pullKey(number) } }, (fact) =>
    citationsAfter(context, repository, pull, fact),
  );
  const replacement = pull.mergeCommit && (await findCommit(context, repository, pull.mergeCommit));
  const replaced = replacement && (await findCommit(context, repository, pull.headCommit));
  if (!replacement || !replaced) return;
  const from = await readerOf(context, repository).mergeBase(replaced, replacement);
  if (from !== replaced) await carryOver(context, repository, { from, replaced, replacement });
}

export async function citationsAfter(
  context: Context,
  repository: Repository,
  pull: Pull,
  fact: CitedFact,
): Promise<Citation[]> {
  // Follow a fork only at the merge, or its owner could change what a writer's fact cites.
  const target = pull.mergeCommit ?? (pull.open && !pull.fromFork ? pull.headCommit : null);
  const commit = target && (await findCommit(context, repository, target));
  if (!commit) return fact.citations;
  const step = { commit, merged: pull.mergeCommit !== null };
  const follow = async (citation: Citation) => {
    if (citation.type !== "file" || citation.pullNumber !== pull.number) return citation;
    const moved = await followPullCitation(readerOf(context, repository), fact.text, citation, step);
    const path = moved?.anchors.at(-1)?.path;
    // No anchor is made in a sensitive file, since it would hold that file's code.
    if (!path || !isSensitiveFile(path, repository.account.sensitivePaths)) return moved;
    return step.merged
      ? withLanding({ ...citation, pullNumber: undefined }, citation.anchors.length - 1, commit)
      : citation;
  };
  const followed = await Promise.all(fact.citations.map(follow));
  const kept = followed.filter((citation) => citation !== null);
  if (kept.length > 0) return kept;
  // With no citation left, keep the old ones, which makes the fact stale.
  return fact.citations.map((citation) => (citation.type === "file" ? withLanding(citation, 0, commit) : citation));
}
