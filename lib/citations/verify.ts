import {
  type Anchor,
  type Answer,
  type Citation,
  type CitationStatus,
  type Claims,
  type CodeCitation,
  isCodeCitation,
  isUnchanged,
  type Placement,
  type Verification,
} from "../domain/citation.ts";
import { claimsOf } from "./claims.ts";
import { type Doubt, type Judged, judgeAnchor, undoubted } from "./doubts.ts";
import { isAboutSomethingElse, lostTerms } from "./drift.ts";
import { readPassage } from "./passage.ts";
import type { CodeReader } from "./reader.ts";
import { best } from "./similarity.ts";
import { findSameKey, findSurvivor } from "./survivors.ts";
import { isFound, type Tracked, trackAnchor } from "./track.ts";
import type { Tree } from "./tree.ts";
import { concludeFrom } from "./verdict.ts";

export interface CitedFact {
  text: string;
  citations: Citation[];
}

/** A citation at one commit, as seen from the anchor that fits best. */
export interface Finding extends Judged {
  citation: CodeCitation;
  anchor: Anchor;
  anchorIndex: number;
  /** The anchor's own, or those that it should be given. */
  claims?: Claims;
  tracked: Tracked;
  landed: boolean;
  /** The answer that has settled doubts about it. They are left out of `doubts`. */
  settledBy?: Answer;
}

export interface Examination extends Verification {
  /** One for each citation; null for a text citation. */
  findings: (Finding | null)[];
  /** Those of the citations that count here, the gravest first. */
  doubts: Doubt[];
}

export const stateOfDoubts = (doubts: Doubt[]) => [...new Set(doubts.map(({ state }) => state))].sort();

/** The commit is null when it could not be read, and in a repository that has none yet. */
export async function verifyFact(reader: CodeReader, fact: CitedFact, commit: string | null): Promise<Examination> {
  const answers = fact.citations.filter(isCodeCitation).flatMap((citation) => citation.answers ?? []);
  const applied = commit && answers.length > 0 ? await landedAnswers(reader, fact, answers, commit) : [];
  for (;;) {
    const findings = await Promise.all(
      fact.citations.map((citation) =>
        citation.type === "file" ? examineCitation(reader, fact, citation, commit, applied) : null,
      ),
    );
    const conclusion = await concludeFrom(
      reader,
      findings.filter((finding) => finding !== null),
      answers,
    );
    // An answer applies wherever the code is in the state that was shown. Its anchors may then raise new doubts.
    const state = `${stateOfDoubts(conclusion.doubts)}`;
    const answer = answers.find((each) => each.holds && `${each.state}` === state && !applied.includes(each));
    if (!answer)
      return { ...conclusion, findings, placements: findings.map((finding) => finding && placementOf(finding)) };
    applied.push(answer);
  }
}

async function landedAnswers(reader: CodeReader, fact: CitedFact, answers: Answer[], commit: string) {
  const landed = new Set<string>();
  for (const anchor of fact.citations.filter(isCodeCitation).flatMap(({ anchors }) => anchors)) {
    if (anchor.answered && (await hasLanded(reader, anchor, commit).catch(() => false)))
      landed.add(`${anchor.answered}`);
  }
  return answers.filter(({ holds, state }) => holds && landed.has(`${state}`));
}

export async function examineCitation(
  reader: CodeReader,
  fact: CitedFact,
  citation: CodeCitation,
  commit: string | null,
  applied: Answer[] = [],
): Promise<Finding> {
  const finding = await bestFinding(reader, fact, citation, commit, applied);
  if (!citation.unsupportedAt || !commit) return finding;
  return { ...finding, landed: await reader.descendsFrom(commit, citation.unsupportedAt).catch(() => false) };
}

async function bestFinding(
  reader: CodeReader,
  fact: CitedFact,
  citation: CodeCitation,
  commit: string | null,
  applied: Answer[],
) {
  const findings: (Finding & { fit: number })[] = [];
  const counts = ({ answered }: Anchor) => !answered || applied.some(({ state }) => `${state}` === `${answered}`);
  for (const [anchorIndex, anchor] of [...citation.anchors.entries()].reverse()) {
    if (anchor.replaced && findings.some((later) => later.landed && !later.anchor.replaced)) break;
    if (!counts(anchor)) continue;
    const finding = { citation, anchor, anchorIndex, ...(await examineAnchor(reader, fact, anchor, commit)) };
    findings.push(finding);
    if (finding.tracked.status === "intact" && finding.doubts.length === 0) break;
  }
  const finding = best(findings, ({ fit }) => fit)?.item;
  if (!finding) return { citation, anchor: citation.anchors[0] as Anchor, anchorIndex: 0, ...notFound("gone", false) };
  const settles = (answer: Answer, doubt: Doubt) => answer.state.includes(doubt.state);
  return {
    ...finding,
    doubts: finding.doubts.filter((doubt) => !applied.some((answer) => settles(answer, doubt))),
    settledBy: applied.findLast((answer) => finding.doubts.some((doubt) => settles(answer, doubt))),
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
    const citedPaths = fact.citations.filter(isCodeCitation).map(({ anchors }) => (anchors.at(-1) as Anchor).path);
    const claims = anchor.claims ?? (await claimsOf(reader, fact.text, anchor, citedPaths));
    const judged = await judgeAnchor({ reader, commit }, fact.text, anchor, claims, tracked);
    const stands = isUnchanged(tracked.status);
    if (stands && judged.doubts.length === 0) {
      return { ...judged, claims, tracked, landed: true, fit: tracked.status === "intact" ? 9 : 8 };
    }
    // The cited line may stand on other branches too, while what the fact says of it has not reached them.
    const descends = await hasLanded(reader, anchor, commit);
    const landed = descends || (stands && judged.doubts.every(({ verdict }) => verdict !== "stale"));
    const fit = (descends ? 3 : 0) + (isFound(tracked) ? 1 + tracked.similarity : 0);
    return { ...judged, claims, tracked, landed, fit };
  } catch {
    return unknown;
  }
}

async function findCode(reader: CodeReader, fact: string, anchor: Anchor, commit: string): Promise<Tracked> {
  const tracked = await trackAnchor(reader, anchor, commit);
  if (isFound(tracked) && anchor.kind !== "lines" && tracked.entry.id !== anchor.objectId) {
    const passage = await readPassage(reader, tracked);
    if (!passage) return { status: "unknown" };
    if (lostTerms(anchor, [passage]).length > 0) return { ...tracked, status: "changed" };
  }
  const found = isUnchanged(tracked.status) ? tracked : await survivingCode({ reader, commit }, anchor, tracked);
  return isFound(found) && (await isAboutSomethingElse(reader, fact, anchor, found)) ? { status: "gone" } : found;
}

async function survivingCode(tree: Tree, anchor: Anchor, tracked: Tracked): Promise<Tracked> {
  if (tracked.status === "unknown" || !(await hasLanded(tree.reader, anchor, tree.commit))) return tracked;
  if (!isFound(tracked)) return (await findSameKey(tree, anchor)) ?? (await findSurvivor(tree, anchor)) ?? tracked;
  // A single line may resemble its neighbour more than its own new form.
  const key = anchor.excerpt?.lines.length === 1 && (await findSameKey(tree, anchor));
  if (key) return key.range?.start === tracked.range?.start ? tracked : key;
  const passage = await readPassage(tree.reader, tracked);
  const hasLostAll = anchor.codeTerms.length > 0 && !anchor.codeTerms.some((term) => passage?.codeTerms.has(term));
  return (hasLostAll && (await findSurvivor(tree, anchor))) || tracked;
}

export async function hasLanded(reader: CodeReader, anchor: Anchor, commit: string): Promise<boolean> {
  for (const ancestor of [anchor.commit, ...anchor.landedAt]) {
    if (ancestor && (await reader.descendsFrom(commit, ancestor))) return true;
  }
  return false;
}

/** `changed` also where only the definition has, and no longer once an answer has settled that. */
export function statusOf({ tracked, doubts, settledBy }: Finding): CitationStatus {
  if (!isFound(tracked)) return tracked.status;
  if (doubts.some(({ name, verdict }) => !name && verdict !== "verified")) return "changed";
  return settledBy && tracked.status === "changed" ? "moved" : tracked.status;
}

function placementOf(finding: Finding): Placement {
  const { anchor, anchorIndex, tracked, landed } = finding;
  const { path, range } = isFound(tracked) && landed ? tracked : anchor;
  // What resembles code that never landed here is not an edit of it.
  const status = landed || tracked.status === "unknown" ? statusOf(finding) : "gone";
  return { status, path, range, anchorIndex, landed };
}
