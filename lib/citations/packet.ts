import type { CitedFact, ClaimedName } from "../domain/citation.ts";
import { redact } from "../domain/guard/redact.ts";
import { isSensitiveFile } from "../domain/guard/sensitive-files.ts";
import { type CitationDiff, changedWithContext, diffText, type Packet } from "../domain/packet.ts";
import { verdictToShow } from "../domain/shown-citation.ts";
import { excerptOf } from "./anchor.ts";
import { diffCitation, numbered } from "./excerpt-diff.ts";
import type { Finding } from "./finding.ts";
import { holdsName } from "./names.ts";
import { matchesOf } from "./packet-matches.ts";
import { anchorIfItFits } from "./reanchor.ts";
import { isFound, trackAnchor } from "./track.ts";
import { sourceAt, type Tree } from "./tree.ts";
import { type Examination, findingsInDoubt } from "./verify.ts";

const CONTEXT_LINES = 2;
const MAX_NAMES = 2;
const MAX_DIFF_LINES = 40;
const LINE_CHARACTERS = 160;

/** Masks before it cuts, since half of a secret would not be recognized. */
const shown = (line: string) => redact(line.slice(0, 4000)).slice(0, LINE_CHARACTERS).trimEnd().toWellFormed();

export async function packetOf(
  tree: Tree,
  fact: CitedFact,
  examination: Examination,
  sensitiveGlobs: string[],
): Promise<Packet> {
  const matches = await matchesOf(
    tree,
    fact.text,
    examination,
    (path) => !isSensitiveFile(path, sensitiveGlobs, "file"),
  );
  return {
    fact: fact.text,
    verdict: examination.verdict,
    reason: verdictToShow(examination, sensitiveGlobs).verificationReason ?? "",
    diffs: await diffsOf(tree, examination, sensitiveGlobs),
    matches: matches.map((match) => ({ ...match, text: shown(match.text) })),
  };
}

/** For a recall: the diffs of an `edited` fact that nobody has answered for. */
export async function diffToRecall(tree: Tree, examination: Examination, sensitiveGlobs: string[]) {
  // The fact itself is worth more than its diff, so code that cannot be read fails nothing.
  const diffs = await diffsOf(tree, examination, sensitiveGlobs).catch(() => []);
  return diffs.map(diffText).join("\n") || undefined;
}

async function diffsOf(tree: Tree, examination: Examination, sensitiveGlobs: string[]): Promise<CitationDiff[]> {
  const diffs: CitationDiff[] = [];
  const findings = findingsInDoubt(examination);
  const ofCitations = findings.map(async (finding) => (await changeOf(tree, finding)) ?? citedLines(tree, finding));
  const ofNames = findings
    .slice(0, 1)
    .flatMap((finding) =>
      finding.doubts.slice(0, MAX_NAMES).map(({ name }) => name && changeOfName(tree, finding, name)),
    );
  for (const diff of await Promise.all([...ofCitations, ...ofNames])) {
    if (!diff || [diff.oldPath, diff.newPath].some((path) => path && isSensitiveFile(path, sensitiveGlobs))) continue;
    if (
      diffs.some(({ lines }) => diff.lines.every(({ text }) => lines.some((line) => line.text.trim() === text.trim())))
    )
      continue;
    const indent = Math.min(...diff.lines.map(({ text }) => (text.trim() ? text.search(/\S/) : Infinity)));
    const lines = diff.lines
      .slice(0, MAX_DIFF_LINES)
      .map((line) => ({ ...line, text: shown(line.text.slice(indent)) }));
    diffs.push({ ...diff, lines, omitted: diff.omitted + diff.lines.length - lines.length });
  }
  return diffs;
}

async function changeOf({ reader, commit }: Tree, finding: Finding): Promise<CitationDiff | null> {
  const { anchor } = finding;
  const landed = anchor.commit !== null && (await reader.has(anchor.commit));
  const tracked = landed ? await trackAnchor(reader, anchor, anchor.commit as string) : finding.tracked;
  const diff = await diffCitation(reader, { landed, tracked }, finding, commit);
  return diff && { ...diff, lines: changedWithContext(diff.lines, CONTEXT_LINES) };
}

/** What became of the line on which a lost name stood. */
async function changeOfName(
  tree: Tree,
  finding: Finding,
  { name, path, kind, since }: ClaimedName,
): Promise<CitationDiff | null> {
  const { reader } = tree;
  const commit = since ?? finding.anchor.commit;
  const file = kind !== "path" && commit && (await reader.has(commit)) && (await sourceAt({ reader, commit }, path));
  const line = file ? file.source.code.findIndex((text) => holdsName(text, name)) + 1 : 0;
  if (!file || !commit || line === 0) return null;
  const anchor = await anchorIfItFits(reader, name, commit, {
    status: "intact",
    path,
    entry: file.entry,
    range: { start: line, end: line },
    similarity: 1,
  });
  return anchor && changeOf(tree, { ...finding, anchor, tracked: { status: "gone" } });
}

/** Where the doubt is about no change, the cited lines as they stand. */
async function citedLines(tree: Tree, { tracked }: Finding): Promise<CitationDiff | null> {
  const file = isFound(tracked) && tracked.range && (await sourceAt(tree, tracked.path));
  if (!file || !tracked.range) return null;
  const excerpt = { ...excerptOf(file.source, tracked.range), before: [], after: [] };
  const lines = numbered(excerpt, tracked.range).map(({ number, text }) => ({
    oldNumber: number,
    newNumber: number,
    text,
  }));
  return { oldPath: file.path, newPath: file.path, lines, omitted: 0 };
}
