import { IbidError } from "../../base/errors.ts";
import { verifyFact } from "../../citations/verify.ts";
import { pathKeysOfChanges, pullKey } from "../../citations/watch-keys.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { PullReport } from "../../domain/check-report.ts";
import { isWithheld } from "../../domain/citation.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import { fileKinds, isAsLearned, ruleKinds } from "../../domain/learning.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { type Fact, factBatches, factById } from "../facts/fact.ts";
import { affectedBetween, refreshVerdicts } from "../facts/refresh-verdicts.ts";
import { reviseCitations } from "../facts/revise-citations.ts";
import { listedFact } from "../facts/text-on-github.ts";
import { watchPaths } from "../repositories/check-watch-keys.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { factsMatchingGlobs, keysOfMovedCode, suggestionsOn } from "./find-facts.ts";
import { type Comparison, citationsFromBase, effectOnFact } from "./judge-fact.ts";

const MAX_RELATED = 10;

/** A pull request, at its own head or at its commit in a merge queue. */
export type PullCommits = Pick<Pull, "number" | "headCommit" | "baseCommit">;

/** Compares the merge base with the head, for the facts that the changed files can affect. */
export async function examinePull(context: Context, repository: Repository, pull: PullCommits): Promise<PullReport> {
  const comparison = await comparisonOf(context, repository, pull);
  const { reader, base, head, changes } = comparison;
  const movedCode = await keysOfMovedCode(comparison, await refreshVerdicts(context, repository));
  const row = { repositoryId: repository.id, pullNumber: pull.number, headCommit: pull.headCommit };
  const watchFacts = await watchPaths(context, row, [pullKey(pull.number), ...comparison.touched, ...movedCode]);
  const byGlob = await factsMatchingGlobs(context, repository, changes);
  await watchFacts(byGlob);

  const candidates = [await affectedBetween(reader, base, head), { watchKeys: { hasSome: movedCode } }];
  const where: Prisma.MemoryWhereInput = { state: "active", OR: [...candidates, { id: { in: byGlob } }] };
  const effects = await effectsOn(context, repository, comparison, where, new Set(byGlob));
  const harmed = effects.filter(({ outcome }) => outcome === "stale" || outcome === "edited");
  const broken = (some: typeof effects) =>
    some.map(({ fact, places, reason, rotten }) => ({ ...fact, places, reason, rotten }));
  const curated = (verdict: string) =>
    broken(harmed.filter(({ outcome, isReadOff }) => outcome === verdict && !isReadOff));
  const stale = curated("stale");
  const edited = curated("edited");
  const reread = broken(harmed.filter(({ isReadOff }) => isReadOff));
  const partlyChanged = effects
    .filter(({ leftAlone }) => leftAlone.length > 0)
    .map(({ fact, leftAlone }) => ({ ...fact, leftAlone }));
  const unknown = effects.filter(({ outcome }) => outcome === "unknown").map(({ fact }) => fact);
  const related = effects
    .filter(({ outcome, leftAlone }) => outcome === "related" && leftAlone.length === 0)
    .slice(0, MAX_RELATED)
    .map(({ fact }) => fact);
  const suggested = await suggestionsOn(context, repository, comparison);
  await watchFacts([stale, edited, reread, partlyChanged, unknown, related, suggested].flat().map(({ id }) => id));

  const replacedIds = await replacedAt(context, repository, head, stale);
  return {
    pullNumber: pull.number,
    stale: stale.filter(({ id }) => !replacedIds.has(id)),
    replaced: stale.filter(({ id }) => replacedIds.has(id)),
    edited,
    partlyChanged,
    reread,
    related,
    suggested,
    queueUrl: `${pageUrlOf(context, repository)}/suggestions`,
    unknown,
    unreadable: false,
  };
}

async function comparisonOf(context: Context, repository: Repository, pull: PullCommits): Promise<Comparison> {
  const reader = readerOf(context, repository);
  const head = await findCommit(context, repository, pull.headCommit);
  const target = await findCommit(context, repository, pull.baseCommit);
  const base = head && target && (await reader.mergeBase(target, head));
  if (!head || !base) throw new IbidError("github_unavailable", "The pull request's commits could not be fetched.");
  const changes = await reader.changes(base, head);
  return { reader, pullNumber: pull.number, base, head, changes, touched: new Set(pathKeysOfChanges(changes)) };
}

/** The most useful first. */
async function effectsOn(
  context: Context,
  repository: Repository,
  comparison: Comparison,
  where: Prisma.MemoryWhereInput,
  byGlob: Set<string>,
) {
  const isShown = (path: string) => !isSensitiveFile(path, repository.account.sensitivePaths);
  const effects = [];
  for await (const facts of factBatches(context, repository, where)) {
    for (const fact of facts) {
      const { id, usefulness } = fact;
      const effect = await effectOnFact(comparison, fact, byGlob.has(id));
      if (!effect || (await isCorrectedAt(context, repository, fact, comparison.head))) continue;
      // Store the landing, or the fact is `pending` at the head and cannot be corrected there.
      if (effect.landsAtBase)
        await reviseCitations(context, repository, { id }, (current) => citationsFromBase(comparison, current));
      const rotten = isAsLearned(fact, ...ruleKinds) ? effect.rotten.filter(({ paths }) => paths.every(isShown)) : [];
      // Reading the file again does not mend a line that it still has.
      const isReadOff = repository.learningEnabled && isAsLearned(fact, ...fileKinds) && rotten.length === 0;
      const listed = listedFact(context, repository, fact);
      effects.push({
        // A reason quotes the fact's words.
        reason: listed.text !== null && effect.reason?.paths.every(isShown) ? effect.reason.text : undefined,
        rotten: rotten.map(({ path, line, claim }) => ({ path, line, name: claim.name })),
        outcome: effect.outcome,
        places: effect.places.filter(({ path }) => isShown(path)),
        leftAlone: effect.leftAlone.filter(isShown),
        fact: listed,
        usefulness,
        isReadOff,
      });
    }
  }
  return effects.sort((a, b) => b.usefulness - a.usefulness || b.fact.id.localeCompare(a.fact.id));
}

/** The ids of those with an active replacement that is verified at the commit. */
async function replacedAt(context: Context, repository: Repository, commit: string, facts: { id: string }[]) {
  const replaced = new Set<string>();
  if (facts.length === 0) return replaced;
  const where = {
    state: "active",
    replacesIds: { hasSome: facts.map(({ id }) => id) },
  } satisfies Prisma.MemoryWhereInput;
  for await (const replacements of factBatches(context, repository, where)) {
    for (const replacement of replacements) {
      const { verdict } = await verifyFact(readerOf(context, repository), replacement, commit);
      if (verdict === "verified") for (const id of replacement.replacesIds) replaced.add(id);
    }
  }
  return replaced;
}

/** It is an earlier wording, whose correction agents get at this commit. */
async function isCorrectedAt(context: Context, repository: Repository, { earlierWordingOf }: Fact, commit: string) {
  const correction = earlierWordingOf ? await factById(context, repository, earlierWordingOf) : undefined;
  if (correction?.state !== "active") return false;
  return !isWithheld((await verifyFact(readerOf(context, repository), correction, commit)).verdict, true);
}
