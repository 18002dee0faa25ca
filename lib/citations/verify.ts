import {
  type Anchor,
  type Citation,
  type CitationStatus,
  type CodeCitation,
  isUnchanged,
  type Placement,
  type Verdict,
  type Verification,
} from "../domain/citation.ts";
import { contradicts, isAboutSomethingElse, lostTerms } from "./drift.ts";
import { type Passage, readPassage } from "./passage.ts";
import type { CodeReader } from "./reader.ts";
import { best } from "./similarity.ts";
import { isFound, type Tracked, trackAnchor } from "./track.ts";

export interface CitedFact {
  text: string;
  citations: Citation[];
}

/** A citation at one commit, as seen from the anchor that fits best. */
export interface Finding {
  citation: CodeCitation;
  anchor: Anchor;
  anchorIndex: number;
  tracked: Tracked;
  landed: boolean;
}

export interface Examination extends Verification {
  /** One for each citation; null for a text citation. */
  findings: (Finding | null)[];
}

/** The commit is null when it could not be read, and in a repository that has none yet. */
export async function verifyFact(reader: CodeReader, fact: CitedFact, commit: string | null): Promise<Examination> {
  const findings = await Promise.all(
    fact.citations.map((citation) =>
      citation.type === "file" ? examineCitation(reader, fact.text, citation, commit) : null,
    ),
  );
  const verdict = await verdictOf(
    reader,
    fact.text,
    findings.filter((finding) => finding !== null),
  );
  return { verdict, findings, placements: findings.map((finding) => finding && placementOf(finding)) };
}

export async function examineCitation(
  reader: CodeReader,
  fact: string,
  citation: CodeCitation,
  commit: string | null,
): Promise<Finding> {
  const finding = await bestFinding(reader, fact, citation, commit);
  if (!citation.unsupportedAt || !commit) return finding;
  return { ...finding, landed: await reader.descendsFrom(commit, citation.unsupportedAt).catch(() => false) };
}

async function bestFinding(reader: CodeReader, fact: string, citation: CodeCitation, commit: string | null) {
  const findings: Finding[] = [];
  for (const [anchorIndex, anchor] of [...citation.anchors.entries()].reverse()) {
    if (anchor.replaced && findings.some((later) => later.landed && !later.anchor.replaced)) break;
    const finding = { citation, anchor, anchorIndex, ...(await examineAnchor(reader, fact, anchor, commit)) };
    if (finding.tracked.status === "intact") return finding;
    findings.push(finding);
  }
  return best(findings, fit)?.item as Finding;
}

export function statusOf({ anchor, tracked }: Finding): CitationStatus {
  return anchor.unconfirmed && isUnchanged(tracked.status) ? "changed" : tracked.status;
}

function fit({ tracked, landed }: Finding): number {
  if (isUnchanged(tracked.status)) return 8;
  if (tracked.status === "unknown") return 6;
  return (landed ? 3 : 0) + (isFound(tracked) ? 1 + tracked.similarity : 0);
}

async function examineAnchor(
  reader: CodeReader,
  fact: string,
  anchor: Anchor,
  commit: string | null,
): Promise<Pick<Finding, "tracked" | "landed">> {
  const unknown = { tracked: { status: "unknown" }, landed: anchor.commit !== null } as const;
  if (commit === null) return anchor.commit === null ? { tracked: { status: "gone" }, landed: false } : unknown;
  try {
    let tracked = await trackAnchor(reader, anchor, commit);
    if (isFound(tracked) && anchor.kind !== "lines" && tracked.entry.id !== anchor.objectId) {
      const passage = await readPassage(reader, tracked);
      if (!passage) return unknown;
      if (lostTerms(anchor, [passage]).length > 0) tracked = { ...tracked, status: "changed" };
    }
    if (isFound(tracked) && (await isAboutSomethingElse(reader, fact, anchor, tracked))) tracked = { status: "gone" };
    if (tracked.status === "unknown") return unknown;
    return { tracked, landed: isUnchanged(tracked.status) || (await hasLanded(reader, anchor, commit)) };
  } catch {
    return unknown;
  }
}

export async function hasLanded(reader: CodeReader, anchor: Anchor, commit: string): Promise<boolean> {
  for (const ancestor of [anchor.commit, ...anchor.landedAt]) {
    if (ancestor && (await reader.descendsFrom(commit, ancestor))) return true;
  }
  return false;
}

async function verdictOf(reader: CodeReader, fact: string, all: Finding[]): Promise<Verdict> {
  if (all.length === 0) return "unanchored";
  if (all.some(({ tracked }) => tracked.status === "unknown")) return "unknown";
  // Repeating a fact from an open pull request must not make it pending where its earlier citations stand.
  const waiting = new Set(all.filter(({ landed }) => !landed).map(({ citation }) => citation.batch));
  const findings = all.filter(({ citation }) => !waiting.has(citation.batch));
  if (findings.length === 0) return "pending";
  if (findings.some(({ citation }) => citation.unsupportedAt)) return "stale";
  if (findings.every((finding) => isUnchanged(statusOf(finding)))) return "verified";

  const passages = await Promise.all(
    findings.map(({ tracked }) => (isFound(tracked) ? readPassage(reader, tracked) : null)),
  );
  const remaining = passages.filter((passage) => passage !== null);
  if (remaining.length === 0) return "stale";
  for (const [index, { anchor, tracked }] of findings.entries()) {
    if (lostTerms(anchor, remaining).length > 0) return "stale";
    if (tracked.status === "changed" && (await contradicts(fact, anchor, passages[index] as Passage))) return "stale";
  }
  return "edited";
}

function placementOf(finding: Finding): Placement {
  const { anchor, anchorIndex, tracked, landed } = finding;
  const { path, range } = isFound(tracked) && landed ? tracked : anchor;
  // What resembles code that never landed here is not an edit of it.
  const status = landed || tracked.status === "unknown" ? statusOf(finding) : "gone";
  return { status, path, range, anchorIndex, landed };
}
