import { type Anchor, type Citation, isUnchanged } from "../domain/citation.ts";
import { withLanding } from "./anchor.ts";
import type { CodeReader } from "./reader.ts";
import { anchoredOn, mapFindings } from "./reanchor.ts";
import { isFound } from "./track.ts";
import { type CitedFact, type Examination, hasLanded, verifyFact } from "./verify.ts";

/** Records code that is first seen at this commit: a pushed snippet, a squash, a rebase or a cherry-pick. */
export async function recordLandings(
  reader: CodeReader,
  fact: CitedFact,
  commit: string,
  examination: Examination,
): Promise<Citation[]> {
  return mapFindings(fact, examination, async ({ citation, anchor, anchorIndex, tracked }) => {
    if (!isFound(tracked) || !isUnchanged(tracked.status)) return citation;
    if (anchor.commit === null) return anchoredOn(reader, fact.text, citation, commit, tracked);
    return (await hasLanded(reader, anchor, commit)) ? citation : withLanding(citation, anchorIndex, commit);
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
