import type { LineRange } from "../domain/citation.ts";
import { type Alignment, align, keysOf } from "./align.ts";
import { withoutComments } from "./comments.ts";
import { perFile, type TextFile } from "./reader.ts";
import { best, similarityTo } from "./similarity.ts";

/** Cited lines inside the file, or the part of it, that they were cited from. */
export interface Origin {
  file: TextFile;
  range: LineRange;
  /** False when the citation is of comments, which may then go on being comments. */
  isCode: boolean;
}

export interface Target {
  file: TextFile;
  path: string;
}

/** Below this, a line in the cited line's place is other code, not an edit of it. */
const SIMILAR_LINE = 0.45;
const SIMILAR_RANGE = 0.3;
const MAX_HUNK_LINES = 400;

export function linesIn(lines: readonly string[], range: LineRange): string[] {
  return lines.slice(range.start - 1, range.end);
}

export function hasCode(target: Target, range: LineRange): boolean {
  return linesIn(withoutComments(target.file, target.path), range).some((line) => line.trim() !== "");
}

/** The file without white space, and where each line starts in that. */
const flatten = perFile((file) => {
  const keys = keysOf(file);
  const starts = new Map<number, number>();
  const ends = new Map<number, number>();
  let offset = 0;
  keys.forEach((key, index) => {
    if (key === "") return;
    starts.set(offset, index + 1);
    offset += key.length;
    ends.set(offset, index + 1);
  });
  return { text: keys.join(""), starts, ends };
});

export function flatTextOf(origin: Origin): string {
  return linesIn(keysOf(origin.file), origin.range).join("");
}

/** Every run of whole lines that holds the same code, however it is indented or wrapped. */
export function findCopies(origin: Origin, target: Target): LineRange[] {
  const needle = flatTextOf(origin);
  if (needle === "") return [];
  const { text, starts, ends } = flatten(target.file);
  const copies: LineRange[] = [];
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
    const [start, end] = [starts.get(at), ends.get(at + needle.length)];
    if (start && end && (!origin.isCode || hasCode(target, { start, end }))) copies.push({ start, end });
  }
  return copies.map((copy) => withBlankEdges(origin, target.file, copy));
}

/** Gives a copy the blank first and last lines that the citation had, where it has them too. */
function withBlankEdges(origin: Origin, file: TextFile, { start, end }: LineRange): LineRange {
  const [cited, keys] = [linesIn(keysOf(origin.file), origin.range), keysOf(file)];
  for (let edge = 0; cited[edge] === "" && keys[start - 2] === ""; edge++) start--;
  for (let edge = 1; cited.at(-edge) === "" && keys[end] === ""; edge++) end++;
  return { start, end };
}

/** Enough text that finding it somewhere else means that it moved there. */
export function isDistinctive(origin: Origin): boolean {
  return flatTextOf(origin).replace(/[^\p{L}\p{N}]/gu, "").length >= 8;
}

/** The cited code in a later version of its file, unchanged. A twin that was there all along is not it. */
export function locateCopy(origin: Origin, target: Target): LineRange | null {
  const copies = findCopies(origin, target);
  if (copies.length === 0) return null;
  const { forward, backward } = align(origin.file, target.file);
  const { start, end } = origin.range;
  const twins = findCopies(origin, { file: origin.file, path: target.path }).filter((twin) => twin.start !== start);
  const sourcesOf = (copy: LineRange) => [...backward.subarray(copy.start - 1, copy.end)].map((index) => index + 1);
  const linesFrom = (range: LineRange, copy: LineRange) =>
    sourcesOf(copy).filter((line) => line >= range.start && line <= range.end).length;

  const followed = best(copies, (copy) => linesFrom(origin.range, copy));
  if (followed && followed.score * 2 > end - start + 1) return followed.item;
  const unclaimed = copies.filter((copy) => twins.every((twin) => linesFrom(twin, copy) === 0));
  const hunk = hunkAround(forward, start - 1, target.file.lines.length);
  const inPlace = unclaimed.find((copy) => copy.start - 1 >= hunk.from && copy.start - 1 <= hunk.to);
  if (inPlace) return inPlace;
  // If the twins alone account for the copies, the diff has merely failed to follow one of them.
  if (!isDistinctive(origin) || copies.length <= twins.length) return null;
  return best(unclaimed, (copy) => -Math.abs(copy.start - 1 - hunk.from))?.item ?? null;
}

/** What the cited lines were edited into, if anything. */
export function locateEdit(origin: Origin, target: Target): { range: LineRange; similarity: number } | null {
  const alignment = align(origin.file, target.file);
  const counterparts: number[] = [];
  let hasSubstance = false;
  for (let index = origin.range.start - 1; index < origin.range.end; index++) {
    const counterpart = counterpartOf(origin, target, alignment, index, counterparts.at(-1) ?? -1);
    if (counterpart < 0) continue;
    counterparts.push(counterpart);
    const line = { start: counterpart + 1, end: counterpart + 1 };
    hasSubstance ||= /[\p{L}\p{N}]/u.test(origin.file.lines[index] ?? "") && (!origin.isCode || hasCode(target, line));
  }
  if (!hasSubstance) return null;
  const range = { start: (counterparts[0] as number) + 1, end: (counterparts.at(-1) as number) + 1 };
  const cited = linesIn(origin.file.lines, origin.range).join("\n");
  const similarity = similarityTo(cited)(counterparts.map((index) => target.file.lines[index]).join("\n"));
  return similarity >= SIMILAR_RANGE ? { range, similarity } : null;
}

function counterpartOf(origin: Origin, target: Target, alignment: Alignment, index: number, after: number): number {
  const line = origin.file.lines[index] as string;
  if (line.trim() === "") return -1;
  const matched = alignment.forward[index] as number;
  if (matched >= 0) return matched > after ? matched : -1;

  const hunk = hunkAround(alignment.forward, index, target.file.lines.length);
  const from = Math.max(hunk.from, after + 1);
  const code = withoutComments(target.file, target.path);
  const isCodeLine = origin.isCode && withoutComments(origin.file, target.path)[index]?.trim() !== "";
  // A comment beside the code neither hides an edit nor passes for the code.
  const [own, others] = isCodeLine
    ? [withoutComments(origin.file, target.path), code]
    : [origin.file.lines, target.file.lines];
  const candidates = Array.from({ length: Math.min(hunk.to - from, MAX_HUNK_LINES) }, (_, offset) => from + offset);
  const toCited = similarityTo(own[index] as string);
  const closest = best(candidates, (candidate) => toCited(others[candidate] as string));
  if (!closest || closest.score < SIMILAR_LINE) return -1;

  // The line may be an edit of a neighbour that resembles the cited one.
  const toClosest = similarityTo(others[closest.item] as string);
  for (let rival = hunk.oldFrom; rival < Math.min(hunk.oldTo, hunk.oldFrom + MAX_HUNK_LINES); rival++) {
    const isCited = rival >= origin.range.start - 1 && rival < origin.range.end;
    if (!isCited && toClosest(own[rival] as string) > closest.score) return -1;
  }
  return closest.item;
}

/** The unmatched stretch around a line, on both sides of the diff; `to` and `oldTo` are exclusive. */
function hunkAround(forward: Int32Array, index: number, targetLength: number) {
  let [oldFrom, oldTo] = [index, index];
  while (oldFrom > 0 && (forward[oldFrom - 1] as number) < 0) oldFrom--;
  while (oldTo < forward.length && (forward[oldTo] as number) < 0) oldTo++;
  return { oldFrom, oldTo, from: (forward[oldFrom - 1] ?? -1) + 1, to: forward[oldTo] ?? targetLength };
}
