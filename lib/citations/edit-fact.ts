import {
  type Anchor,
  type Citation,
  type CitedFact,
  type CodeCitation,
  isCodeCitation,
  isUnchanged,
  isWithheld,
} from "../domain/citation.ts";
import { limitAnchors } from "./anchor.ts";
import { examineCitation } from "./finding.ts";
import { namesIn } from "./names.ts";
import { saysTheOpposite } from "./polarity.ts";
import type { CodeReader } from "./reader.ts";
import { citationsForNewText, mapFindings } from "./reanchor.ts";
import { termsOfFact, valuesOf } from "./terms.ts";
import { verifyFact } from "./verify.ts";

export interface FactEdit {
  text: string;
  /** The commit that the editor is looking at, and the default branch's head. */
  commit: string | null;
  head: string | null;
  /** The new list of citations, given the present ones. One that is kept must be returned as the same object. */
  cite?(known: Citation[]): Promise<Citation[]>;
}

export interface EditedCitations {
  citations: Citation[];
  /** The new words rest on code that other branches lack, so those need the earlier wording. */
  isCorrection: boolean;
}

/** A fact's citations after an edit, such that no branch loses a fact which its code supports. */
export async function citationsAfterEdit(
  reader: CodeReader,
  fact: CitedFact,
  edit: FactEdit,
): Promise<EditedCitations> {
  const { text, commit, head } = edit;
  const before = await verifyFact(reader, fact, commit);
  const isBroken = before.verdict === "stale" || before.verdict === "edited";
  const known =
    text === fact.text ? fact.citations : await citationsForNewText(reader, { ...fact, text }, commit, isBroken);
  const citations = edit.cite ? await edit.cite(known) : known;
  const added = citations.filter(isCodeCitation).filter((citation) => !known.includes(citation));
  const dropped = known.filter(isCodeCitation).filter((citation) => !citations.includes(citation));
  if (!commit || !(isBroken || (await wouldLeaveDefaultBranch(reader, fact, added, head)))) {
    return { citations: reanchored(citations, added, []), isCorrection: false };
  }
  if (text === fact.text || (added.length === 0 && onlyLeavesOut(fact, text))) {
    return { citations: reanchored(citations, added, dropped), isCorrection: false };
  }

  const edited = { text, citations };
  const after = await verifyFact(reader, edited, commit);
  const followed = after.findings.filter((finding) => {
    const earlier = finding && before.findings[known.indexOf(finding.citation)];
    return earlier && earlier.doubts.length > 0 && finding?.anchor.commit === commit;
  });
  const isAnchoredHere = added.length > 0 || followed.length > 0;
  if (!isAnchoredHere && after.verdict !== "stale") return { citations, isCorrection: false };
  const corrected = await mapFindings(edited, after, async (finding) => {
    const { citation, anchor, tracked, landed } = finding;
    // What has not landed here was cited for the earlier words.
    if (!landed && !added.includes(citation)) return null;
    // One batch, and no earlier anchor, or "30 seconds" would be verified where the code still reads 5.
    const anchors = followed.includes(finding) ? [anchor] : citation.anchors;
    const isUnsupported = !isAnchoredHere && !isUnchanged(tracked.status);
    return { ...citation, anchors, batch: 0, ...(isUnsupported && { unsupportedAt: commit }) };
  });
  return { citations: corrected, isCorrection: true };
}

async function wouldLeaveDefaultBranch(
  reader: CodeReader,
  fact: CitedFact,
  added: CodeCitation[],
  head: string | null,
) {
  const findings = await Promise.all(added.map((citation) => examineCitation(reader, fact, citation, head)));
  if (findings.every(({ landed }) => landed)) return false;
  return !isWithheld((await verifyFact(reader, fact, head)).verdict, true);
}

/** The new text only drops or reorders words that the code never bore out, so any code supports it as it did the old. */
function onlyLeavesOut(fact: CitedFact, text: string): boolean {
  const oldTerms = termsOfFact(fact.text);
  const newTerms = termsOfFact(text);
  const anchors = fact.citations.filter(isCodeCitation).flatMap((citation) => citation.anchors);
  const keyTerms = anchors.flatMap(({ codeTerms, proseTerms }) => [...codeTerms, ...proseTerms]);
  return (
    [...newTerms].every((term) => oldTerms.has(term)) &&
    namesIn(text).names.every((name) => fact.text.includes(name)) &&
    keyTerms.every((term) => newTerms.has(term)) &&
    `${valuesOf(fact.text)}` === `${valuesOf(text)}` &&
    !saysTheOpposite(fact.text, text)
  );
}

/**
 * Each added citation takes over the anchors of the one that it replaces, for the branches that lack its own code.
 * The others form a new batch, which counts only where it has landed.
 */
function reanchored(citations: Citation[], added: CodeCitation[], dropped: CodeCitation[]): Citation[] {
  const code = citations.filter(isCodeCitation);
  const replaceable = dropped.filter(({ unsupportedAt }) => !unsupportedAt);
  const hasOthers = code.length > added.length || replaceable.length > 0;
  const newBatch = hasOthers ? 1 + Math.max(...[...code, ...dropped].map(({ batch }) => batch)) : 0;
  return citations.map((citation) => {
    if (!isCodeCitation(citation) || !added.includes(citation)) return citation;
    const predecessor = replaceable[added.indexOf(citation)];
    if (!predecessor) return { ...citation, batch: newBatch };
    const pushed = predecessor.anchors.filter(({ commit }) => commit !== null);
    const earlier = pushed.map((anchor): Anchor => ({ ...anchor, replaced: true }));
    return { ...citation, batch: predecessor.batch, anchors: limitAnchors([...earlier, ...citation.anchors]) };
  });
}
