import { IbidError } from "../base/errors.ts";
import {
  type Anchor,
  type Answer,
  type Citation,
  type CitedFact,
  type CodeCitation,
  isCodeCitation,
} from "../domain/citation.ts";
import { checkCitationCount, limits } from "../domain/limits.ts";
import type { Doubted } from "../domain/requests.ts";
import { withAnsweredAnchor } from "./anchor.ts";
import { withClaims } from "./claims.ts";
import { definitionRanges } from "./definition.ts";
import { stateOf, stateOfLostName } from "./doubts.ts";
import { statusOf } from "./finding.ts";
import type { WrittenCitation } from "./parse.ts";
import type { CodeReader } from "./reader.ts";
import { readSource } from "./source.ts";
import { termsOfFact } from "./terms.ts";
import { isFound } from "./track.ts";
import { type Examination, findingsInDoubt, restsOnCode, stateOfDoubts } from "./verify.ts";

interface Reply {
  answer: "holds" | "wrong";
  fact?: string;
  citations?: unknown;
}

/** What an answer is about, or an error if the answer does not fit the fact's state there. */
export function doubtedBy(examination: Examination, reply: Reply): Doubted {
  const { verdict, doubts, findings, isDue } = examination;
  if (verdict === "unknown") throw new IbidError("github_unavailable", "The cited code could not be read. Try again.");
  // A writer may overrule an answer `wrong`, or add the correction to it.
  if (doubts.length === 0 || !(isDue || reply.answer === "holds" || reply.fact)) {
    const why = doubts.length > 0 ? "it has been answered for this code" : `it is ${verdict}`;
    throw new IbidError("conflict", `This fact is not due for a re-check there: ${why}. Nothing was changed.`);
  }
  const needsCode = reply.fact
    ? !restsOnCode({ findings, doubts: [] })
    : reply.answer === "holds" && !restsOnCode(examination);
  if (needsCode && reply.citations === undefined) {
    throw new IbidError(
      "citation_required",
      "The cited code is gone. Cite the lines that show the fact now, or answer that it is wrong.",
    );
  }
  // What is gone needs a successor most.
  const inDoubt = findingsInDoubt(examination).toSorted(
    (a, b) => Number(isFound(a.tracked)) - Number(isFound(b.tracked)),
  );
  return { verdict, state: stateOfDoubts(doubts), positions: inDoubt.map((finding) => findings.indexOf(finding)) };
}

/** Where the cited code stands now, with all of a definition that has changed. */
export async function placesFound(reader: CodeReader, { findings }: Examination): Promise<WrittenCitation[]> {
  const places: WrittenCitation[] = [];
  for (const finding of findings) {
    if (!finding?.landed || !isFound(finding.tracked)) continue;
    const { path, range, entry, status } = finding.tracked;
    const isInDefinition = range && status !== "changed" && statusOf(finding) === "changed";
    const source = isInDefinition && (await readSource(reader, path, entry.id));
    for (const each of source ? await definitionRanges(source, range) : [range ?? undefined])
      places.push({ type: "file", path, range: each });
  }
  return places.slice(0, limits.citations);
}

/** A correction's citations, marked so that it does not count where the code of the earlier words stands. */
export function citationsOfCorrection(
  fact: CitedFact,
  { state, positions }: Doubted,
  cited: CodeCitation[],
): CodeCitation[] {
  const inDoubt = fact.citations.filter((_, position) => positions.includes(position)).filter(isCodeCitation);
  const earlier = inDoubt.flatMap(({ anchors }) => anchors);
  const names = new Map(
    earlier.flatMap(({ claims }) => claims?.names ?? []).map((name) => [stateOfLostName(name), name]),
  );
  const absent = state.flatMap((hash) => names.get(hash) ?? []);
  const former = [...new Set(earlier.flatMap(({ excerpt }) => (excerpt ? stateOf(excerpt.lines) : [])))].slice(
    -limits.citations,
  );
  const marks = { ...(absent.length > 0 && { absent }), ...(former.length > 0 && { former }) };
  return cited.map((citation) => ({
    ...citation,
    anchors: citation.anchors.map((anchor) => ({ ...anchor, ...marks })),
  }));
}

/** The earlier words gave their number as the code does, so a correction's must stand in the code too. */
export async function refuseUnsupported(
  reader: CodeReader,
  fact: CitedFact,
  correction: string,
  cited: CodeCitation[],
) {
  const anchors = (await withClaims(reader, { text: correction, citations: cited }))
    .filter(isCodeCitation)
    .flatMap((each) => each.anchors);
  const held = new Set(
    anchors.flatMap(({ codeTerms, proseTerms, claims }) => [...codeTerms, ...proseTerms, ...(claims?.terms ?? [])]),
  );
  const isNumber = (term: string) => /^\d/.test(term);
  const hadNumber = fact.citations
    .filter(isCodeCitation)
    .some(({ anchors }) => anchors.some(({ codeTerms }) => codeTerms.some(isNumber)));
  const earlier = termsOfFact(fact.text);
  const added = [...termsOfFact(correction)].filter((term) => isNumber(term) && !earlier.has(term));
  if (!hadNumber || added.length === 0 || added.some((term) => held.has(term))) return;
  throw new IbidError(
    "fact_stale",
    `The corrected fact says ${added[0]}, which the cited code does not have. Check it, or cite the lines that do.`,
  );
}

/** The citations with an answer recorded. Each of `cited` takes the place of a citation in doubt, or joins them. */
export function withAnswer(
  fact: CitedFact,
  { state, positions }: Doubted,
  holds: Answer["holds"],
  cited: CodeCitation[] = [],
): Citation[] {
  const answer: Answer = { holds, state, ...(cited.length > 0 && { cites: true }) };
  // This answer overrules a `wrong`, and makes a model's "unsure" needless.
  const isOutdated = (earlier: Answer) => earlier.holds !== true && earlier.state.every((part) => state.includes(part));
  const citations = fact.citations.map((citation) =>
    isCodeCitation(citation) && citation.answers
      ? { ...citation, answers: citation.answers.filter((earlier) => !isOutdated(earlier)) }
      : citation,
  );
  const free = positions.filter((position) => citations[position]?.type === "file");
  const at = (position: number) => citations[position] as CodeCitation;
  const [first] = free;
  if (first === undefined) throw new IbidError("conflict", "The fact's citations have changed. Look at it again.");
  citations[first] = { ...at(first), answers: [...(at(first).answers ?? []), answer].slice(-limits.answers) };

  const batch = 1 + Math.max(...citations.filter(isCodeCitation).map((citation) => citation.batch));
  for (const { anchors, snippetAuthorId } of cited) {
    const anchor = anchors[0] as Anchor;
    const sameFile = free.findIndex((position) => at(position).anchors.at(-1)?.path === anchor.path);
    const [position = citations.length] = free.splice(Math.max(0, sameFile), 1);
    const known = (citations[position] as CodeCitation | undefined) ?? { type: "file", anchors: [], batch };
    // A citation shows its unpushed snippets to one person only.
    const isOthers = snippetAuthorId !== undefined && snippetAuthorId !== known.snippetAuthorId;
    const kept = isOthers
      ? { ...known, anchors: known.anchors.filter(({ commit }) => commit), snippetAuthorId }
      : known;
    citations[position] = withAnsweredAnchor(kept, anchor, answer);
  }
  checkCitationCount(citations.length);
  return citations;
}
