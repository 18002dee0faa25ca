import { type Anchor, type Citation, type CitedFact, isUnchanged } from "../domain/citation.ts";
import { limitAnchors, withAnchor, withAnsweredAnchor, withLanding } from "./anchor.ts";
import { hasLanded } from "./find-code.ts";
import type { CodeReader } from "./reader.ts";
import { anchorIfItFits, mapFindings, stillSupports } from "./reanchor.ts";
import { isFound, trackAnchor } from "./track.ts";
import { type Examination, verifyFact } from "./verify.ts";

/** Records code that is first seen at this commit: a pushed snippet, a squash, a rebase, a cherry-pick or an answer. */
export async function recordLandings(
  reader: CodeReader,
  fact: CitedFact,
  commit: string,
  examination: Examination,
): Promise<Citation[]> {
  return mapFindings(fact, examination, async ({ citation, anchor, anchorIndex, tracked, landed, settledBy }) => {
    if (!isFound(tracked) || !landed || citation.unsupportedAt) return citation;
    const isPushed = anchor.commit === null && isUnchanged(tracked.status);
    // What was answered for may be edited again, and is then compared with this code.
    const answer = settledBy ?? (isPushed && anchor.answered && { state: anchor.answered });
    if (answer) {
      const answered = await anchorIfItFits(reader, fact.text, commit, tracked);
      const anchors = citation.anchors.filter((each) => each !== anchor || !isPushed);
      const snippetAuthorId = anchors.some((each) => !each.commit) ? citation.snippetAuthorId : undefined;
      return answered ? withAnsweredAnchor({ ...citation, anchors, snippetAuthorId }, answered, answer) : citation;
    }
    if (!isUnchanged(tracked.status)) return citation;
    if (isPushed) {
      const pushed = await anchorIfItFits(reader, fact.text, commit, tracked);
      const { unsupported, absent, former } = anchor;
      return pushed ? withAnchor(citation, { ...pushed, unsupported, absent, former }) : citation;
    }
    return (await hasLanded(reader, anchor, commit)) ? citation : withLanding(citation, anchorIndex, commit);
  });
}

/**
 * Records a snippet that was edited before it was pushed. The push from `from` must have brought code that is closer to
 * it: the line that the snippet itself is an edit of resembles it too, but was there before.
 */
export async function recordEditedSnippets(
  reader: CodeReader,
  fact: CitedFact,
  from: string | null,
  commit: string,
): Promise<Citation[]> {
  return mapFindings(fact, await verifyFact(reader, fact, commit), async ({ citation, anchor, tracked, landed }) => {
    if (landed || anchor.commit !== null || !isFound(tracked)) return citation;
    if (!(await stillSupports(reader, fact.text, anchor, tracked))) return citation;
    for (const earlierCommit of [from, anchor.absentAt]) {
      const earlier = earlierCommit ? await trackAnchor(reader, anchor, earlierCommit) : null;
      if (earlier?.status === "unknown") return citation;
      const wasAsClose = earlier && isFound(earlier) && earlier.similarity >= tracked.similarity;
      if (wasAsClose && (await stillSupports(reader, fact.text, anchor, earlier))) return citation;
    }
    const pushed = await anchorIfItFits(reader, fact.text, commit, tracked);
    // The snippet stays, in case its exact code arrives after all.
    return pushed
      ? { ...citation, anchors: limitAnchors([...citation.anchors, { ...pushed, unconfirmed: true }]) }
      : citation;
  });
}

/**
 * `commit` takes the place of history in which some citations had landed, as a force push or a squash does. They have
 * landed at it too, whatever became of their code, unless it merely goes back to before them.
 */
export async function carryLandings(
  reader: CodeReader,
  fact: CitedFact,
  commit: string,
  replaced: Pick<Examination, "placements">,
): Promise<Citation[]> {
  const isSettled = async (citation: Citation) =>
    citation.type === "text" || hasLanded(reader, citation.anchors.at(-1) as Anchor, commit);
  if ((await Promise.all(fact.citations.map(isSettled))).every(Boolean)) return fact.citations;
  return mapFindings(fact, await verifyFact(reader, fact, commit), async ({ citation, landed }) => {
    const earlier = replaced.placements[fact.citations.indexOf(citation)];
    if (landed || !earlier?.landed || earlier.status === "unknown") return citation;
    const anchor = citation.anchors[earlier.anchorIndex];
    if (!anchor?.commit) return citation;
    for (const landing of [anchor.commit, ...anchor.landedAt]) {
      if ((await reader.has(landing)) && (await reader.descendsFrom(landing, commit))) return citation;
    }
    return withLanding(citation, earlier.anchorIndex, commit);
  });
}
