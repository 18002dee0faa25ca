import { isIbidError } from "../base/errors.ts";
import {
  type Anchor,
  type Citation,
  type CitedFact,
  type Claims,
  type CodeCitation,
  isUnchanged,
} from "../domain/citation.ts";
import { limits } from "../domain/limits.ts";
import { anchorAt, keyTerms, rekeyAnchor, withAnchor, withLanding } from "./anchor.ts";
import { claimsOf } from "./claims.ts";
import { contradicts, lostTerms } from "./drift.ts";
import { type Finding, statusOf } from "./finding.ts";
import { type Passage, readPassage } from "./passage.ts";
import type { CodeReader } from "./reader.ts";
import { type Found, isFound, trackAnchor } from "./track.ts";
import { type Examination, verifyFact } from "./verify.ts";

/** What an edit of cited code did to the fact's evidence. */
type Effect = "kept" | "gained" | "contradicted" | "lost";

async function effectOf(reader: CodeReader, fact: string, anchor: Anchor, found: Found): Promise<Effect> {
  const passage = (await readPassage(reader, found)) as Passage;
  const had = new Set([...anchor.codeTerms, ...anchor.proseTerms]);
  const { codeTerms, proseTerms } = keyTerms(fact, passage);
  const gained = (anchor.prose ? [...codeTerms, ...proseTerms] : codeTerms).filter((term) => !had.has(term));
  // A new word does not excuse a changed value, unless that word is the value which the fact asks for.
  if (await contradicts(fact, anchor, passage)) {
    return gained.some((term) => /^(?:\d|(?:true|false|off|enable|disable)$)/.test(term)) ? "gained" : "contradicted";
  }
  if (gained.length > 0) return "gained";
  return lostTerms(anchor, [passage]).length > 0 ? "lost" : "kept";
}

export async function stillSupports(reader: CodeReader, fact: string, anchor: Anchor, found: Found): Promise<boolean> {
  const effect = await effectOf(reader, fact, anchor, found);
  return effect === "kept" || effect === "gained";
}

/** Null when the cited code has outgrown what an anchor may hold. */
export async function anchorIfItFits(
  reader: CodeReader,
  fact: string,
  commit: string,
  found: Found,
): Promise<Anchor | null> {
  try {
    return await anchorAt(reader, fact, commit, found);
  } catch (error) {
    if (isIbidError(error, "too_large")) return null;
    throw error;
  }
}

/** The citation with a further anchor on the code that was found. */
export async function anchoredOn(
  reader: CodeReader,
  fact: string,
  citation: CodeCitation,
  commit: string,
  found: Found,
) {
  const anchor = await anchorIfItFits(reader, fact, commit, found);
  return anchor ? withAnchor(citation, anchor) : citation;
}

/**
 * Follows a pull request's citation to its new head or its merge. A review comment points at code that is about to be
 * fixed, so an edit that keeps to the fact moves the citation along. Null drops the citation: what the fact warned
 * against was merged away.
 */
export async function followPullCitation(
  reader: CodeReader,
  fact: string,
  citation: CodeCitation,
  step: { commit: string; merged: boolean },
): Promise<CodeCitation | null> {
  const latestIndex = citation.anchors.length - 1;
  const latest = citation.anchors[latestIndex] as Anchor;
  if (latest.commit === step.commit && !step.merged) return citation;
  const tracked = await trackAnchor(reader, latest, step.commit);
  if (tracked.status === "unknown") return step.merged ? withLanding(citation, latestIndex, step.commit) : citation;
  // Code that was never pushed is not part of the pull request.
  if (latest.commit === null && !isUnchanged(tracked.status)) return citation;

  const effect = isFound(tracked) ? await effectOf(reader, fact, latest, tracked) : "lost";
  const holds = isFound(tracked) && (effect === "kept" || effect === "gained");
  const anchor = holds ? await anchorIfItFits(reader, fact, step.commit, tracked) : null;
  if (!step.merged) return anchor && tracked.status !== "intact" ? withAnchor(citation, anchor) : citation;
  if (effect === "lost") return null;
  // Earlier anchors go, or a return to the code that the review objected to would count as evidence.
  const asMerged = { ...citation, anchors: [anchor ?? latest], pullNumber: undefined, snippetAuthorId: undefined };
  return anchor ? { ...asMerged, unsupportedAt: undefined } : withLanding(asMerged, 0, step.commit);
}

/**
 * A person vouches for the fact at this commit. With `dropGone`, code that is gone stops being cited. With `takeEdits`,
 * code that resembles an unpushed snippet is taken for it.
 */
export async function confirmCitations(
  reader: CodeReader,
  fact: CitedFact,
  at: { commit: string; examination: Examination; dropGone: boolean; takeEdits: boolean },
): Promise<Citation[]> {
  const hasOtherCode = at.examination.findings.some((finding) => finding && isFound(finding.tracked));
  return mapFindings(fact, at.examination, async ({ citation, anchor, tracked, landed, doubts }) => {
    if (anchor.commit === at.commit && doubts.length === 0) return citation;
    if (!isFound(tracked)) return landed && tracked.status === "gone" && at.dropGone && hasOtherCode ? null : citation;
    const isHere =
      landed || (at.takeEdits && anchor.commit === null && (await stillSupports(reader, fact.text, anchor, tracked)));
    return isHere ? anchoredOn(reader, fact.text, citation, at.commit, tracked) : citation;
  });
}

/** The citations for a fact's new words. Changed code is anchored anew only where it bears those words out. */
export async function citationsForNewText(
  reader: CodeReader,
  fact: CitedFact,
  commit: string | null,
  wasInDoubt: boolean,
): Promise<Citation[]> {
  const rekey = async (citation: Citation): Promise<Citation> =>
    citation.type === "text"
      ? citation
      : {
          ...citation,
          // The earlier words were found wrong, and these may not be.
          answers: citation.answers?.filter(({ holds }) => holds),
          anchors: await Promise.all(citation.anchors.map((anchor) => rekeyAnchor(reader, anchor, fact.text))),
        };
  const rekeyed = { text: fact.text, citations: await Promise.all(fact.citations.map(rekey)) };
  if (!commit) return rekeyed.citations;
  const examination = await verifyFact(reader, rekeyed, commit);
  return mapFindings(rekeyed, examination, async (finding) => {
    const { citation, anchor, anchorIndex, tracked } = finding;
    if (anchor.commit !== null || !isFound(tracked)) return followEdit(reader, rekeyed, finding, commit, wasInDoubt);
    // The new words drop a term of the unpushed snippet for one of the pushed code, so they are about that code.
    const earlier = (fact.citations[rekeyed.citations.indexOf(citation)] as CodeCitation).anchors[anchorIndex];
    const dropsTerm = earlier?.codeTerms.some((term) => !anchor.codeTerms.includes(term));
    const isCorrected = dropsTerm && (await effectOf(reader, fact.text, anchor, tracked)) === "gained";
    return isCorrected ? anchoredOn(reader, fact.text, citation, commit, tracked) : citation;
  });
}

async function followEdit(reader: CodeReader, fact: CitedFact, finding: Finding, commit: string, wasInDoubt = false) {
  const { citation, anchor, tracked, landed, doubts } = finding;
  // A new anchor would not claim what is lost.
  if (!landed || !isFound(tracked) || doubts.some(({ name, literal }) => name || literal)) return citation;
  const next = await anchorIfItFits(reader, fact.text, commit, tracked);
  if (!next) return citation;
  const claimsMore = exceeds(await claimsOf(reader, fact, next), finding.claims);
  if (statusOf(finding) !== "changed" && !claimsMore) return citation;
  const effect = await effectOf(reader, fact.text, anchor, tracked);
  const isGain = effect === "gained" || (effect === "kept" && claimsMore && wasInDoubt);
  // Only its definition is in doubt, and nothing in the words speaks of the change.
  if (!isGain && (effect !== "kept" || doubts.some(({ verdict }) => verdict === "stale"))) return citation;
  const followed = withAnchor(citation, next);
  // "30 seconds" must not be verified on a branch where the old anchor still reads 5.
  return isGain ? { ...followed, anchors: [next] } : followed;
}

function exceeds(now: Claims, then: Claims | undefined): boolean {
  const partsOf = (claims?: Claims) =>
    claims ? [...claims.names.map(({ name }) => name), ...claims.literals, ...claims.terms] : [];
  return partsOf(now).some((part) => !partsOf(then).includes(part));
}

/** Adds a repeat's citations to a fact's own, but for those that point at code which it already cites. */
export async function mergeCitations(reader: CodeReader, fact: CitedFact, added: Citation[]): Promise<Citation[]> {
  const merged = [...fact.citations];
  const batch = 1 + Math.max(0, ...merged.map((citation) => (citation.type === "file" ? citation.batch : 0)));
  for (const citation of added) {
    if (citation.type === "text") {
      if (!merged.some((known) => known.type === "text" && known.text === citation.text)) merged.push(citation);
      continue;
    }
    const anchor = citation.anchors.at(-1) as Anchor;
    const twin = await findTwin(reader, { ...fact, citations: merged }, anchor);
    if (!twin) merged.push({ ...citation, batch });
    else if (twin.finding && anchor.commit)
      merged[twin.index] = await followEdit(reader, fact, twin.finding, anchor.commit);
  }
  return merged.slice(0, limits.citations);
}

async function findTwin(reader: CodeReader, { text, citations }: CitedFact, anchor: Anchor) {
  const samePlace = (place: Pick<Anchor, "path" | "range">) =>
    place.path === anchor.path && place.range?.start === anchor.range?.start && place.range?.end === anchor.range?.end;
  const sameText = (other: Anchor) =>
    other.path === anchor.path && `${other.excerpt?.lines}` === `${anchor.excerpt?.lines}`;
  const examination = anchor.commit ? await verifyFact(reader, { text, citations }, anchor.commit) : null;
  for (const [index, known] of citations.entries()) {
    if (known.type === "text") continue;
    if (!anchor.commit) {
      if (known.anchors.some(sameText)) return { index, finding: null };
      continue;
    }
    const finding = examination?.findings[index];
    if (finding?.landed && isFound(finding.tracked) && samePlace(finding.tracked))
      return { index, finding: examination?.verdict === "stale" ? null : finding };
  }
  return null;
}

export async function mapFindings(
  fact: CitedFact,
  { findings }: Examination,
  change: (finding: Finding) => Promise<CodeCitation | null>,
): Promise<Citation[]> {
  const changed = await Promise.all(
    findings.map((finding, index) => (finding ? change(finding) : fact.citations[index])),
  );
  return changed.filter((citation) => citation !== null && citation !== undefined);
}
