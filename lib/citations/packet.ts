import type { CitedFact } from "../domain/citation.ts";
import { redact } from "../domain/guard/redact.ts";
import { isSensitiveFile } from "../domain/guard/sensitive-files.ts";
import { type CitationDiff, changedWithContext, diffText, type Packet } from "../domain/packet.ts";
import { verdictToShow } from "../domain/shown-citation.ts";
import { excerptOf } from "./anchor.ts";
import { diffCitation, numbered } from "./excerpt-diff.ts";
import type { Finding } from "./finding.ts";
import { matchesOf } from "./packet-matches.ts";
import { isFound, trackAnchor } from "./track.ts";
import { sourceAt, type Tree } from "./tree.ts";
import { type Examination, findingsInDoubt } from "./verify.ts";

const CONTEXT_LINES = 2;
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
  for (const finding of findingsInDoubt(examination)) {
    const diff = (await changeOf(tree, finding)) ?? (await citedLines(tree, finding));
    if (!diff || [diff.oldPath, diff.newPath].some((path) => path && isSensitiveFile(path, sensitiveGlobs))) continue;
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
