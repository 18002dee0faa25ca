import { inSlices } from "../base/work.ts";
import type { Excerpt, LineRange } from "../domain/citation.ts";
import { type CitationDiff, changedWithContext, type DiffLine } from "../domain/packet.ts";
import { align, heaviestPairs, hunkAround } from "./align.ts";
import { excerptOf } from "./anchor.ts";
import { definitionRanges } from "./definition.ts";
import { lostTerms } from "./drift.ts";
import { type Finding, statusOf } from "./finding.ts";
import { readPassage } from "./passage.ts";
import type { CodeReader } from "./reader.ts";
import { lineKey, readSource, type Source } from "./source.ts";
import { termsOf } from "./terms.ts";
import { isFound } from "./track.ts";

const MAX_LINES = 300;
const CONTEXT_LINES = 3;
const SHORT_DIFF_LINES = 20;

type Numbered = { number: number; text: string }[];

export function numbered({ before, lines, after }: Excerpt, range: LineRange): Numbered {
  return [...before, ...lines, ...after].map((text, index) => ({ text, number: range.start - before.length + index }));
}

/** What happened to one citation's code between two findings, the later of which is at `commit`. Null if nothing did. */
export async function diffCitation(
  reader: CodeReader,
  earlier: Pick<Finding, "landed" | "tracked">,
  later: Finding,
  commit: string,
): Promise<CitationDiff | null> {
  const { anchor, tracked } = later;
  if (statusOf(later) !== "changed" && tracked.status !== "gone") return null;
  // Code that was edited before it landed is compared with what was cited.
  const was = earlier.landed ? earlier.tracked : null;
  if (was && !isFound(was)) return null;
  const oldPath = was?.path ?? anchor.path;
  const entry = isFound(tracked) ? tracked.entry : await reader.entry(commit, oldPath);
  const newPath = isFound(tracked) ? tracked.path : entry && oldPath;
  const [before, after] = await Promise.all([
    was?.entry.kind === "file" ? readSource(reader, oldPath, was.entry.id) : null,
    newPath && entry?.kind === "file" ? readSource(reader, newPath, entry.id) : null,
  ]);
  const oldRange = was ? (was.range ?? (before && (await lineOfLostTerm(reader, later, before)))) : anchor.range;
  if (!oldRange) return { oldPath, newPath, lines: [], omitted: 0 };

  const newRange =
    (isFound(tracked) && tracked.range) || (before && after && (await placeLeftBy(before, oldRange, after)));
  const linesOf = async (source: Source, range: LineRange) => {
    const ranges = isFound(tracked) && tracked.range ? await definitionRanges(source, range) : [range];
    const all = ranges.flatMap((each) => numbered(excerptOf(source, each), each));
    return [...new Map(all.map((line) => [line.number, line])).values()].sort((a, b) => a.number - b.number);
  };
  const cited = anchor.commit && anchor.excerpt ? numbered(anchor.excerpt, oldRange) : [];
  const all = compare(
    before ? await linesOf(before, oldRange) : cited,
    after && newRange ? await linesOf(after, newRange) : [],
  );
  const trimmed = before && after ? withoutShiftedEdges(all, before, after) : all;
  const lines = trimmed.length > SHORT_DIFF_LINES ? changedWithContext(trimmed, CONTEXT_LINES) : trimmed;
  if (lines.every(({ oldNumber, newNumber }) => oldNumber && newNumber)) return null;
  return { oldPath, newPath, lines: lines.slice(0, MAX_LINES), omitted: Math.max(0, lines.length - MAX_LINES) };
}

/** An inserted line pushes another out of the context on one side, which would look like its removal. */
function withoutShiftedEdges(lines: DiffLine[], before: Source, after: Source): DiffLine[] {
  const isShifted = ({ oldNumber, newNumber }: DiffLine) =>
    oldNumber
      ? !newNumber && after.hashes.includes(before.hashes[oldNumber - 1] as number)
      : before.hashes.includes(after.hashes[(newNumber ?? 0) - 1] as number);
  const isKept = ({ oldNumber, newNumber }: DiffLine) => oldNumber && newNumber;
  const first = Math.min(lines.findIndex(isKept), CONTEXT_LINES);
  const last = Math.max(lines.findLastIndex(isKept), lines.length - 1 - CONTEXT_LINES);
  return lines.filter((line, index) => (index >= first && index <= last) || !isShifted(line));
}

/** For a citation of a whole file, the line that mattered. */
async function lineOfLostTerm(
  reader: CodeReader,
  { anchor, tracked }: Finding,
  before: Source,
): Promise<LineRange | null> {
  const passage = isFound(tracked) && (await readPassage(reader, tracked));
  const [term] = passage ? lostTerms(anchor, [passage]) : [];
  const line = term
    ? before.lines.findIndex((text) => text.toLowerCase().includes(term.slice(0, 3)) && termsOf(text).has(term)) + 1
    : 0;
  return line > 0 ? { start: line, end: line } : null;
}

/** What stands where some lines used to. It is empty, with `end` before `start`, if nothing does. */
async function placeLeftBy(before: Source, range: LineRange, after: Source): Promise<LineRange> {
  const [, , from, to] = hunkAround(await inSlices(align(before, after)), range.start - 1);
  return { start: from + 1, end: Math.min(to, from + range.end - range.start + 5) };
}

function compare(old: Numbered, current: Numbered): DiffLine[] {
  const [oldKeys, newKeys] = [old, current].map((side) =>
    side.slice(0, 2 * MAX_LINES).map(({ text }) => lineKey(text)),
  ) as [string[], string[]];
  const pairs = heaviestPairs([0, oldKeys.length, 0, newKeys.length], (i, j) => Number(oldKeys[i] === newKeys[j]));
  const lines: DiffLine[] = [];
  let from = 0;
  let to = 0;
  for (const [i, j] of [...pairs, [old.length, current.length] as const]) {
    for (const { number, text } of old.slice(from, i)) lines.push({ oldNumber: number, newNumber: null, text });
    for (const { number, text } of current.slice(to, j)) lines.push({ oldNumber: null, newNumber: number, text });
    const kept = current[j];
    if (kept) lines.push({ oldNumber: old[i]?.number ?? null, newNumber: kept.number, text: kept.text });
    [from, to] = [i + 1, j + 1];
  }
  return lines;
}
