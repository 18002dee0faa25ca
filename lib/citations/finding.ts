import {
  type Anchor,
  type Answer,
  type CitationStatus,
  type CitedFact,
  type Claims,
  type CodeCitation,
  isUnchanged,
  type Placement,
} from "../domain/citation.ts";
import { claimsOf } from "./claims.ts";
import { type Doubt, type Judged, judgeAnchor, undoubted } from "./doubts.ts";
import { findCode, hasLanded } from "./find-code.ts";
import type { CodeReader } from "./reader.ts";
import { best } from "./similarity.ts";
import { isFound, type Tracked } from "./track.ts";

/** A citation at one commit, as seen from the anchor that fits best. */
export interface Finding extends Judged {
  citation: CodeCitation;
  anchor: Anchor;
  anchorIndex: number;
  /** The anchor's, with each name at the place where it stands now. */
  claims?: Claims;
  tracked: Tracked;
  landed: boolean;
  /** The answer that has settled doubts about it. They are left out of `doubts`. */
  settledBy?: Answer;
}

/** `applied` are the answers `holds` that apply at this commit. */
export async function examineCitation(
  reader: CodeReader,
  fact: CitedFact,
  citation: CodeCitation,
  commit: string | null,
  applied: Answer[] = [],
): Promise<Finding> {
  const findings: (Finding & { fit: number })[] = [];
  const counts = ({ answered }: Anchor) => !answered || applied.some(({ state }) => `${state}` === `${answered}`);
  for (const [anchorIndex, anchor] of [...citation.anchors.entries()].reverse()) {
    if (anchor.replaced && findings.some((later) => later.landed && !later.anchor.replaced)) break;
    if (!counts(anchor)) continue;
    const finding = { citation, anchor, anchorIndex, ...(await examineAnchor(reader, fact, anchor, commit)) };
    // Once an answer has landed, an earlier anchor counts only after a revert.
    if (finding.doubts.length > 0 && findings.some((later) => later.landed && later.anchor.answered)) continue;
    findings.push(finding);
    if (finding.tracked.status === "intact" && finding.doubts.length === 0) break;
  }
  const finding = best(findings, ({ fit }) => fit)?.item;
  if (!finding) return { citation, anchor: citation.anchors[0] as Anchor, anchorIndex: 0, ...notFound("gone", false) };

  // A name may be younger than the anchor that fits best.
  const latest = findings.find(({ landed }) => landed) ?? finding;
  const doubts = latest === finding ? finding.doubts : [...latest.doubts.filter(({ name }) => name), ...finding.doubts];
  const settles = (answer: Answer, doubt: Doubt) => answer.state.includes(doubt.state);
  const { unsupportedAt } = citation;
  return {
    ...finding,
    landed:
      unsupportedAt && commit ? await reader.descendsFrom(commit, unsupportedAt).catch(() => false) : finding.landed,
    doubts: doubts.filter((doubt) => !applied.some((answer) => settles(answer, doubt))),
    settledBy: applied.findLast((answer) => doubts.some((doubt) => settles(answer, doubt))),
  };
}

function notFound(status: "gone" | "unknown", landed: boolean) {
  return { tracked: { status }, landed, ...undoubted(), fit: status === "gone" ? 0 : 6 };
}

async function examineAnchor(reader: CodeReader, fact: CitedFact, anchor: Anchor, commit: string | null) {
  const unknown = notFound("unknown", anchor.commit !== null);
  if (commit === null) return anchor.commit === null ? notFound("gone", false) : unknown;
  try {
    const tracked = await findCode(reader, fact.text, anchor, commit);
    if (tracked.status === "unknown") return unknown;
    const claims = anchor.claims ?? (await claimsOf(reader, fact, anchor));
    const judged = await judgeAnchor({ reader, commit }, fact.text, anchor, claims, tracked);
    const stands = isUnchanged(tracked.status);
    if (stands && judged.doubts.length === 0) {
      return { ...judged, tracked, landed: true, fit: tracked.status === "intact" ? 9 : 8 };
    }
    // The cited line may stand on other branches too, while what the fact says of it has not reached them.
    const descends = await hasLanded(reader, anchor, commit);
    const landed = descends || (stands && judged.doubts.every(({ verdict }) => verdict !== "stale"));
    const fit = (descends ? 3 : 0) + (isFound(tracked) ? 1 + tracked.similarity : 0);
    return { ...judged, tracked, landed, fit };
  } catch {
    return unknown;
  }
}

/** `changed` also where only the definition has, and no longer once an answer has settled that. */
export function statusOf({ tracked, doubts, settledBy }: Finding): CitationStatus {
  if (!isFound(tracked)) return tracked.status;
  if (doubts.some(({ name, verdict }) => !name && verdict !== "verified")) return "changed";
  return settledBy && tracked.status === "changed" ? "moved" : tracked.status;
}

export function placementOf(finding: Finding): Placement {
  const { anchor, anchorIndex, tracked, landed } = finding;
  const { path, range } = isFound(tracked) && landed ? tracked : anchor;
  // What resembles code that never landed here is not an edit of it.
  const status = landed || tracked.status === "unknown" ? statusOf(finding) : "gone";
  return { status, path, range, anchorIndex, landed };
}
