import type { CodeReader } from "../citations/reader.ts";
import type { Tree } from "../citations/tree.ts";
import { verifyFact } from "../citations/verify.ts";
import { type Anchor, type Citation, isWithheld } from "../domain/citation.ts";
import { type CitationView, isAskedInRecall, isCurrent, type MemoryView } from "../domain/memory.ts";
import type { Candidate, Candidates, Recollection } from "../domain/recall.ts";
import { composeRecallText } from "../domain/recall-text.ts";
import { placeToShow, verdictToShow } from "../domain/shown-citation.ts";
import { keysOf } from "../similarity/compare.ts";
import { selectMemories } from "./select.ts";

/** The code that a client has. `commit` is whatever its reader calls that; `label` is for the text. */
export interface LocalCode extends Tree {
  label: string | null;
}

export type Verified = Awaited<ReturnType<typeof verifyCandidate>>;

/** A candidate as it stands in the client's code. */
export async function verifyCandidate({ reader, commit }: Tree, candidate: Candidate, sensitiveGlobs: string[] = []) {
  const { anchored, score: _score, replacedBy: _replacedBy, contradictedBy: _contradictedBy, ...memory } = candidate;
  const fact = {
    text: memory.fact,
    citations: await Promise.all(anchored.map((citation) => withExcerpts(reader, citation))),
  };
  const examination = await verifyFact(reader, fact, commit);
  const citations = memory.citations.map((citation, index): CitationView => {
    const cited = anchored[index];
    const placement = examination.placements[index];
    if (citation.type === "text" || cited?.type !== "file" || !placement) return citation;
    const { sensitive: _, ...unplaced } = citation;
    return { ...unplaced, ...placeToShow(cited, placement, sensitiveGlobs) };
  });
  const view: MemoryView = { ...memory, ...verdictToShow(examination, sensitiveGlobs), citations };
  return { view, fact, examination };
}

/** The server sends no code of a sensitive file, so its anchored lines come from the client's own git. */
async function withExcerpts(reader: CodeReader, citation: Citation): Promise<Citation> {
  if (citation.type === "text") return citation;
  const complete = async (anchor: Anchor): Promise<Anchor> => {
    const { excerpt, range, objectId } = anchor;
    const file = !excerpt && range && objectId && (await reader.text(objectId).catch(() => null));
    if (!file || typeof file === "string") return anchor;
    return { ...anchor, excerpt: { before: [], lines: file.lines.slice(range.start - 1, range.end), after: [] } };
  };
  return { ...citation, anchors: await Promise.all(citation.anchors.map(complete)) };
}

/** Finishes a recall on the client, by the same rules as the server. */
export async function recallFromCandidates(
  code: LocalCode,
  answer: Candidates,
  request: { limit: number; maxChars: number; targeted: boolean; diffs?: boolean },
): Promise<Recollection> {
  const contenders = answer.facts.map((candidate) => {
    const { id, fact: text, paths: globs, createdAt } = candidate;
    return { id, text, globs, createdAt: Date.parse(createdAt), candidate };
  });
  const byId = new Map(contenders.map((contender) => [contender.id, contender]));
  const named = (ids: string[]) => ids.flatMap((id) => byId.get(id) ?? []);
  const ranked = contenders.flatMap((item) =>
    item.candidate.score === null ? [] : { item, score: item.candidate.score },
  );
  const verified = new Map<string, Verified>();
  const isKeptBack = ({ verification }: Candidate) => isWithheld(verification, true);
  const { chosen, read, passedOver } = await selectMemories(
    {
      ranked: ranked.values(),
      targeted: request.targeted,
      replacementsOf: ({ candidate }) => named(candidate.replacedBy),
      contradictorsOf: ({ candidate }) => named(candidate.contradictedBy),
      topicOf: (item) => keysOf(item).topic,
      async judge({ id, candidate }) {
        verified.set(id, await verifyCandidate(code, candidate, answer.sensitivePaths));
        const { view, examination } = verified.get(id) as Verified;
        const withheld = isWithheld(view.verification, isKeptBack(candidate));
        const isEarlierWording = candidate.earlierWordingOf !== undefined;
        const { placements } = examination;
        return { verdict: view.verification, withheld, citations: candidate.anchored, placements, isEarlierWording };
      },
    },
    request.limit,
  );
  const withDiff = async ({ view, examination }: Verified) => {
    if (!request.diffs || !isAskedInRecall(view)) return view;
    // Imported lazily, since the start-up hook shows no diffs.
    const { diffToRecall } = await import("../citations/packet.ts");
    return { ...view, diff: await diffToRecall(code, examination, answer.sensitivePaths) };
  };
  const facts = await Promise.all(
    chosen.map(async ({ item, contested }) => asRecalled(await withDiff(verified.get(item.id) as Verified), contested)),
  );
  const unseen = ranked.filter(
    ({ item }) => !read.has(item) && item.candidate.state === "active" && !isKeptBack(item.candidate),
  );
  const stale = [...read].filter(
    ({ id, candidate }) => isCurrent(candidate) && verified.get(id)?.view.verification === "stale",
  );
  const available = facts.length + passedOver + unseen.length + answer.preferences.length + answer.omitted;
  const header = { repository: answer.repository, commit: code.label, available, maxChars: request.maxChars };
  return {
    commit: code.label,
    ...composeRecallText(header, { facts, preferences: answer.preferences }),
    withheld: Math.min(stale.length, request.limit),
    status: answer.status,
    ...(answer.notes && { notes: answer.notes }),
  };
}

/** Recall leaves out the citations whose code has not landed, or is in a sensitive file. */
export function asRecalled(memory: MemoryView, contested: boolean): MemoryView {
  const citations = memory.citations.filter(
    (citation) => citation.type === "text" || (citation.landed && !citation.sensitive),
  );
  return { ...memory, citations, ...(contested && { contested }) };
}
