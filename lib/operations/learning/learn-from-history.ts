import { sha256 } from "../../base/keyring.ts";
import { inTurn } from "../../base/work.ts";
import { isUnchanged } from "../../domain/citation.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import { LEARNER } from "../../domain/learning.ts";
import { type CoChange, findCoChanges } from "../../learning/history/co-changes.ts";
import type { Context } from "../context.ts";
import { anchorCitation } from "../facts/anchor-citations.ts";
import { type Fact, factById, findFacts, liveFactsOf } from "../facts/fact.ts";
import { prepareVerdict } from "../facts/stored-verdict.ts";
import { claimStatement, retryOnConflict, updateFact, writeFacts } from "../facts/write-facts.ts";
import { keepWording } from "../memories/memory-row.ts";
import { recordActivity } from "../memories/record-activity.ts";
import { hasTombstone } from "../memories/tombstones.ts";
import type { Repository } from "../repositories/repository.ts";
import { readerOf } from "../repositories/resolve-ref.ts";
import {
  createLearnedFact,
  deleteUnendorsedFacts,
  guardedRequest,
  isRead,
  keyOf,
  learnerIn,
  unlessRefused,
} from "./learned-fact.ts";

export const COMMITS_READ = 1000;

const list = new Intl.ListFormat("en-GB");

/** Suggests the files that nearly always change together. Returns how many commits there were to read. */
export async function learnFromHistory(context: Context, repository: Repository, head: string): Promise<number> {
  const reader = readerOf(context, repository);
  const commits = await reader.pathsByCommit(head, COMMITS_READ);
  const files = new Set((await reader.changes(null, head)).map(({ path }) => path));
  const found = (await inTurn(() => findCoChanges(commits, files))).filter(
    ({ paths }) => !paths.some((path) => isSensitiveFile(path, repository.account.sensitivePaths, "file")),
  );
  const learnedFacts = await context.db.learnedFact.findMany({
    where: { repositoryId: repository.id, kind: "history", memory: liveFactsOf(context, repository) },
    include: { memory: { select: { state: true } } },
  });
  const known = new Set(learnedFacts.flatMap(({ keys }) => keys));
  const current = new Set(found.flatMap(pairKeysOf));
  for (const group of found.filter((each) => !pairKeysOf(each).some((key) => known.has(key)))) {
    await unlessRefused(() => suggest(context, repository, head, group));
  }
  const lapsed = learnedFacts
    .filter(({ keys, memory }) => memory.state === "suggested" && !keys.some((key) => current.has(key)))
    .map(({ memoryId }) => memoryId);
  await deleteUnendorsedFacts(context, repository, lapsed, head);
  return commits.length;
}

/** One key for each pair, so that a rejected group does not return with one more file. */
function pairKeysOf({ paths }: Pick<CoChange, "paths">): string[] {
  return paths.flatMap((path, index) => paths.slice(index + 1).map((other) => sha256(JSON.stringify([path, other]))));
}

function groupStatement(paths: string[]): string {
  const named = list.format(paths.map((path) => `\`${path}\``));
  const others = paths.length === 2 ? "other" : "others";
  return `${named} nearly always change together: when you change one, check the ${others}.`;
}

async function suggest(context: Context, repository: Repository, head: string, group: CoChange): Promise<void> {
  const { paths, together, total, confidence } = group;
  const request = await guardedRequest("history", {
    fact: groupStatement(paths),
    subject: "files that change together",
    reason: `They changed together in ${together} of the last ${total} commits that changed any of them.`,
  });
  const keys = pairKeysOf(group);
  if (!request || (await hasTombstone(context, repository.id, [keyOf(request), ...keys]))) return;
  // The fact is not about the files' content, so its anchors get no key terms.
  const at = { fact: "", commit: head, refName: repository.defaultBranch };
  const citations = await Promise.all(
    paths.map((path) => anchorCitation(context, learnerIn(repository), { type: "file", path }, at)),
  );
  const verdict = await prepareVerdict(readerOf(context, repository), { text: request.fact, citations }, head);
  const learnedFact = { kind: "history", request, keys, confidence, event: { cause: "history" } } as const;
  await retryOnConflict(context, repository, keyOf(request), async () => {
    if ((await findFacts(context, repository, { statementKey: keyOf(request) })).length > 0) return;
    await writeFacts(context, repository.id, (write) =>
      createLearnedFact(context, repository, write, learnedFact, verdict(write)),
    );
  });
}

/** A fact about files that change together names them, so it is reworded when one moves on the default branch. */
export async function followRenames(context: Context, repository: Repository, head: string): Promise<void> {
  const learnedFact = { repositoryId: repository.id, kind: "history" } as const;
  for (const { id } of (await findFacts(context, repository, { learnedFact })).filter(renamedPaths)) {
    await retryOnConflict(context, repository, id, async () => {
      const fact = await factById(context, repository, id);
      const paths = fact && renamedPaths(fact);
      // The new wording would give away the name of a sensitive file.
      if (paths?.some((path) => isSensitiveFile(path, repository.account.sensitivePaths, "file"))) return;
      const request = paths && (await guardedRequest("history", { fact: groupStatement(paths) }));
      if (!fact || !paths || !request) return;
      await writeFacts(context, repository.id, async ({ tx, recheck }) => {
        if (await claimStatement(context, tx, repository.id, keyOf(request))) return;
        const reworded = await updateFact(tx, fact, { text: request.fact, statementKey: keyOf(request) });
        await keepWording(context, tx, fact, request.fact, LEARNER);
        await tx.learnedFact.updateMany({ where: { memoryId: id }, data: { keys: { push: pairKeysOf({ paths }) } } });
        await recordActivity(context, tx, fact, { cause: "renamed", commit: head });
        await recheck([reworded]);
      });
    });
  }
}

/** Where its files are now, if Ibid's wording names others. */
function renamedPaths({ writtenBy, text, citations, placements }: Fact): string[] | null {
  const own = placements.filter((_, index) => isRead(citations[index]));
  const paths = own.flatMap((placement) => (placement && isUnchanged(placement.status) ? placement.path : [])).sort();
  const isWhole = writtenBy === LEARNER && paths.length === own.length && paths.length > 1;
  return isWhole && groupStatement(paths) !== text ? paths : null;
}
