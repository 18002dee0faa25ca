import { withLanding } from "../../citations/anchor.ts";
import { followPullCitation } from "../../citations/reanchor.ts";
import type { CitedFact } from "../../citations/verify.ts";
import { pullKey } from "../../citations/watch-keys.ts";
import type { Citation } from "../../domain/citation.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { findFacts } from "../facts/fact.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { reviseCitations } from "../verdicts/revise-citations.ts";

/** Moves the facts that were taught on a pull request to where GitHub says that it now stands. */
export async function followPull(context: Context, repository: Repository, number: number): Promise<void> {
  const taughtThere = { watchKeys: { has: pullKey(number) } };
  if ((await findFacts(context, repository, taughtThere, { take: 1 })).length === 0) return;
  const pull = await context.github.pull(repository, number);
  if (pull)
    await reviseCitations(context, repository, taughtThere, (fact) => citationsAfter(context, repository, pull, fact));
}

export async function citationsAfter(
  context: Context,
  repository: Repository,
  pull: Pull,
  fact: CitedFact,
): Promise<Citation[]> {
  // Whoever owns a fork could otherwise change what a writer's fact cites.
  const target = pull.mergeCommit ?? (pull.open && !pull.fromFork ? pull.headCommit : null);
  const commit = target && (await findCommit(context, repository, target));
  if (!commit) return fact.citations;
  const step = { commit, merged: pull.mergeCommit !== null };
  const followed = await Promise.all(
    fact.citations.map((citation) =>
      citation.type === "file" && citation.pullNumber === pull.number
        ? followPullCitation(readerOf(context, repository), fact.text, citation, step)
        : citation,
    ),
  );
  const kept = followed.filter((citation) => citation !== null);
  if (kept.length > 0) return kept;
  // With not even a quote to fall back on, the fact keeps what it cited and turns stale.
  return fact.citations.map((citation) => (citation.type === "file" ? withLanding(citation, 0, commit) : citation));
}
