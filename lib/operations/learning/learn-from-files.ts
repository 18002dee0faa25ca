import { withAnchor } from "../../citations/anchor.ts";
import { trailAbove } from "../../citations/trail.ts";
import { verifyFact } from "../../citations/verify.ts";
import { type Anchor, type Citation, type CodeCitation, isUnchanged, type Placement } from "../../domain/citation.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { fileKinds, LEARNER, learnedSources } from "../../domain/learning.ts";
import { limits } from "../../domain/limits.ts";
import { claimsOfRule } from "../../learning/instructions/rule-claims.ts";
import type { Context } from "../context.ts";
import { anchorCitation } from "../facts/anchor-citations.ts";
import { type Fact, factById, findFacts } from "../facts/fact.ts";
import { prepareVerdict } from "../facts/stored-verdict.ts";
import { retryOnConflict, updateFact, writeFacts } from "../facts/write-facts.ts";
import { recordActivity } from "../memories/record-activity.ts";
import { linkReplaced } from "../memories/replacements.ts";
import { hasTombstone } from "../memories/tombstones.ts";
import type { Repository } from "../repositories/repository.ts";
import { readerOf } from "../repositories/resolve-ref.ts";
import { carryOverRules } from "./carry-over-rules.ts";
import { createLearnedFact, isRead, keyOf, learnerIn, unlessRefused } from "./learned-fact.ts";
import { dropUnsupported, findOrphans, type Orphan, predecessorsOf } from "./orphans.ts";
import { renewFacts } from "./renew-facts.ts";
import { type Said, whatFilesSay } from "./what-files-say.ts";

interface FileReading {
  repository: Repository;
  head: string;
  orphans: Orphan[];
}

/** Synchronizes the facts learned from the repository's files with those files at this commit. */
export async function learnFromFiles(context: Context, repository: Repository, head: string, isFromScratch: boolean) {
  const { said, report } = await whatFilesSay(context, repository, head);
  if (isFromScratch) await carryOverRules(context, repository, head, [...said.values()]);
  const ofFiles = { repositoryId: repository.id, kind: { in: [...fileKinds] } };
  const learnedFacts = await context.db.learnedFact.findMany({
    where: ofFiles,
    include: { memory: { select: { writtenBy: true, statementKey: true } } },
  });
  // The key ignores case, but a file that now says `-D` for `-d` states another rule.
  const isCurrent = ({ keys, memory }: (typeof learnedFacts)[number]) => {
    const request = said.get(keys[0] as string)?.request;
    return !request || memory.writtenBy !== LEARNER || memory.statementKey === keyOf(request);
  };
  const byKey = new Map(learnedFacts.filter(isCurrent).map((learnedFact) => [learnedFact.keys[0], learnedFact]));
  // A rule that a person has reworded stays theirs when its file moves, and so gets other globs.
  for (const learnedFact of learnedFacts) {
    if (learnedFact.memory.writtenBy === LEARNER || said.has(learnedFact.keys[0] as string)) continue;
    const moved = [...said.values()].find(({ key, wordsKey }) => wordsKey === learnedFact.keys[1] && !byKey.has(key));
    if (moved) byKey.set(moved.key, { ...learnedFact, standing: false });
  }
  const kept = new Set([...said.keys()].map((key) => byKey.get(key)?.memoryId));
  const unsaid = learnedFacts.map(({ memoryId }) => memoryId).filter((id) => !kept.has(id));
  await context.db.learnedFact.updateMany({ where: { memoryId: { in: unsaid } }, data: { standing: false } });
  await renewFacts(context, repository);

  const reading = { repository, head, orphans: await findOrphans(context, repository, unsaid, head) };
  for (const each of said.values()) {
    const learn = () => learnOne(context, reading, each, byKey.get(each.key));
    await unlessRefused(() => retryOnConflict(context, repository, each.key, learn));
  }
  await dropUnsupported(context, repository, unsaid, head);
  await renewFacts(context, repository);
  return report;
}

async function learnOne(
  context: Context,
  reading: FileReading,
  said: Said,
  learnedFact?: { memoryId: string; standing: boolean },
) {
  const { repository, head } = reading;
  const { kind, request, key, wordsKey, priority } = said;
  const reader = readerOf(context, repository);
  const taught = learnedFact && (await factById(context, repository, learnedFact.memoryId));
  const [known] = taught ? [taught] : await findFacts(context, repository, { statementKey: keyOf(request) });
  if (!known && (await hasTombstone(context, repository.id, [key, wordsKey]))) return;
  // A fact that a person wrote keeps its text and citations. It is only renewed.
  const isOwn = !known || known.writtenBy === LEARNER;
  const wasStanding = Boolean(taught && learnedFact?.standing);
  if (taught && wasStanding && (!isOwn || citesJust((await verifyFact(reader, taught, head)).placements, taught, said)))
    return;

  const citations = isOwn ? await citationsFor(context, reading, said, taught, known) : known.citations;
  const verdict = await prepareVerdict(reader, { ...known, text: known?.text ?? request.fact, citations }, head);
  const replaces = wasStanding || !isOwn ? [] : predecessorsOf(reading.orphans, said.places);
  const change = { path: said.places[0]?.path, commit: head };
  const event = { cause: replaces.length > 0 ? "reread" : "file", ...change } as const;
  const terms = { kind, keys: [key, wordsKey], confidence: 1, standing: true };
  await writeFacts(context, repository.id, async (write) => {
    const { tx } = write;
    const fact =
      known ??
      (await createLearnedFact(context, repository, write, { ...terms, request, priority, event }, verdict(write)));
    if (known) {
      const where = { memoryId: known.id };
      const create = { ...where, ...terms, repositoryId: repository.id };
      await tx.learnedFact.upsert({ where, create, update: terms });
    }
    if (known && isOwn) {
      const state = known.state === "suggested" && !repository.requireApproval ? "active" : undefined;
      const source = { sourceAgent: learnedSources[kind], sourceModel: null, sourceUrl: null, reason: request.reason };
      const updated = await updateFact(tx, known, { ...verdict(write), ...source, state });
      if (!wasStanding) await recordActivity(context, tx, known, event);
      await write.recheck([known, updated]);
    }
    if (replaces.length === 0) return;
    const rows = await tx.memory.findMany({ where: { id: { in: replaces } }, select: { id: true } });
    const present = rows.map(({ id }) => id);
    if (present.length > 0) await linkReplaced(context, tx, write.holder, fact.id, present);
  });
}

function citesJust(placements: (Placement | null)[], fact: Fact, { places }: Said): boolean {
  const read = placements.filter((_, index) => isRead(fact.citations[index]));
  const isAt = (placement: Placement | null | undefined, { path, range }: Said["places"][number]) =>
    placement?.path === path &&
    isUnchanged(placement.status) &&
    placement.range?.start === range.start &&
    placement.range.end === range.end;
  return read.length === places.length && places.every((place, index) => isAt(read[index], place));
}

/** Earlier anchors stay, for the branches that still have the earlier lines. */
async function citationsFor(
  context: Context,
  { repository, head }: FileReading,
  said: Said,
  taught?: Fact,
  known?: Fact,
) {
  const at = { fact: said.request.fact, commit: head, refName: repository.defaultBranch };
  const learner = learnerIn(repository);
  const earlier = taught?.citations.filter(isRead) ?? [];
  const citations: Citation[] = [];
  for (const { path, range, written } of said.places) {
    guardText("citation", path);
    const fresh = (await anchorCitation(context, learner, { type: "file", path, range }, at)) as CodeCitation;
    const anchor = fresh.anchors[0] as Anchor;
    if (said.kind !== "commands") {
      const names = written ? await claimsOfRule(readerOf(context, repository), head, written.file, written.rule) : [];
      const trail = written && trailAbove(written.file.lines, range, at.fact);
      anchor.claims = { names, trail, literals: [], terms: [], hash: "", lists: [] };
    }
    const index = earlier.findIndex(({ anchors }) => anchors.at(-1)?.path === path);
    const [same] = index < 0 ? [] : earlier.splice(index, 1);
    citations.push(same ? withAnchor(same, anchor) : fresh);
  }
  return [...citations, ...(known?.citations.filter((citation) => !isRead(citation)) ?? [])].slice(0, limits.citations);
}
