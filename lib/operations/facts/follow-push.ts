import { carryLandings, recordEditedSnippets, recordLandings } from "../../citations/landings.ts";
import type { FileChange } from "../../citations/reader.ts";
import { verifyFact } from "../../citations/verify.ts";
import { pathKeysOfChanges } from "../../citations/watch-keys.ts";
import type { Citation } from "../../domain/citation.ts";
import type { GitReader } from "../../git/git-reader.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import type { Fact } from "./fact.ts";
import { refreshVerdicts } from "./refresh-verdicts.ts";
import { reviseCitations } from "./revise-citations.ts";

const MAX_COMMITS_SEARCHED = 20;
const MAX_PATH_KEYS = 20_000;

/** The branch's head comes from git, not from the event, so late and repeated events do no harm. */
export async function followPush(
  context: Context,
  repository: Repository,
  push: { ref: string; before: string },
): Promise<void> {
  const reader = readerOf(context, repository);
  await refreshVerdicts(context, repository);
  const head = await findCommit(context, repository, push.ref);
  if (!head) return;
  const before = await reader.findCommit(push.before);
  const from = before ? await reader.mergeBase(before, head) : await forkPoint(context, repository, head);
  await reviseCitations(context, repository, citing(await reader.changes(from, head)), (fact) =>
    withLandings(reader, fact, from, head),
  );
  if (before && from !== before) await carryOver(context, repository, { from, replaced: before, replacement: head });
}

/** After a force push or a squash: what had landed on the commits from `from` to `replaced` has landed at `replacement`. */
export async function carryOver(
  context: Context,
  repository: Repository,
  { from, replaced, replacement }: { from: string | null; replaced: string; replacement: string },
): Promise<void> {
  const reader = readerOf(context, repository);
  await reviseCitations(context, repository, citing(await reader.changes(from, replaced)), async (fact) =>
    carryLandings(reader, fact, replacement, await verifyFact(reader, fact, replaced)),
  );
}

function citing(changes: FileChange[]) {
  const keys = pathKeysOfChanges(changes);
  return { watchKeys: keys.length > MAX_PATH_KEYS ? { isEmpty: false } : { hasSome: keys } };
}

/** Where a new branch left the default branch. */
async function forkPoint(context: Context, repository: Repository, head: string): Promise<string | null> {
  const defaultHead = await findCommit(context, repository);
  return defaultHead && defaultHead !== head ? readerOf(context, repository).mergeBase(defaultHead, head) : null;
}

/** Cited code may have arrived and been edited again within one push, so the commits on the way are searched too. */
async function withLandings(reader: GitReader, fact: Fact, from: string | null, head: string): Promise<Citation[]> {
  const examination = await verifyFact(reader, fact, head);
  const current = { text: fact.text, citations: await recordLandings(reader, fact, head, examination) };
  for (const finding of examination.findings) {
    if (!finding || finding.landed) continue;
    for (const commit of await reader.commitsTouching(finding.anchor.path, from, head, MAX_COMMITS_SEARCHED)) {
      current.citations = await recordLandings(reader, current, commit, await verifyFact(reader, current, commit));
    }
  }
  const hasSnippet = examination.findings.some((finding) => finding?.anchor.commit === null);
  return hasSnippet ? recordEditedSnippets(reader, current, from, head) : current.citations;
}
