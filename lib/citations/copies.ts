import type { Work } from "../base/work.ts";
import type { LineRange } from "../domain/citation.ts";
import { align, hunkAround } from "./align.ts";
import { isTopLevel } from "./owners.ts";
import { best, countWords, indexes, rangeTokens } from "./similarity.ts";
import {
  HASH_BASE,
  hasCode,
  hasWord,
  indentOf,
  isBlank,
  isWithin,
  lineKey,
  linesIn,
  type Origin,
  type Source,
} from "./source.ts";

const LINES_PER_STEP = 50_000;
const NEIGHBOURHOOD_LINES = 5;
const WORDS_TO_STAND_ALONE = 7;

/** Without the white space that a formatter may change. What separates two words, or stands in a string, is kept. */
function canonical(lines: readonly string[], isCode: boolean): string {
  const idleSpace = isCode ? /((?<!\w)(?:"[^"]{0,200}"|'[^']{0,200}'))|(?<!\w) | (?!\w)/g : /()(?:(?<!\w) | (?!\w))/g;
  return lines.join(" ").replace(/\s+/g, " ").replace(idleSpace, "$1");
}

function raise(base: number, exponent: number): number {
  let result = 1;
  for (let [square, rest] = [base, exponent]; rest > 0; rest >>= 1, square = Math.imul(square, square)) {
    if (rest & 1) result = Math.imul(result, square);
  }
  return result;
}

/** `shift` is the hash's base, raised to the length. */
interface Fingerprint {
  length: number;
  shift: number;
  hash: number;
}

function hashOfRun(hashBefore: Int32Array, from: number, to: number, shift: number): number {
  return ((hashBefore[to] as number) - Math.imul(hashBefore[from] as number, shift)) | 0;
}

/** Adds the runs that begin in one step's worth of lines. */
function collectRuns(target: Source, { length, shift, hash }: Fingerprint, first: number, runs: LineRange[]): void {
  const { lengthBefore, hashBefore } = target;
  const count = target.lines.length;
  const last = Math.min(first + LINES_PER_STEP, count);
  for (let from = first, to = first; from < last; from++) {
    const goal = (lengthBefore[from] as number) + length;
    while (to < count && (lengthBefore[to] as number) < goal) to++;
    if (hashOfRun(hashBefore, from, to, shift) === hash && lengthBefore[to] === goal && !isBlank(target, from))
      runs.push({ start: from + 1, end: to });
  }
}

/** Every run of whole lines whose hash is that of the cited ones, however it is indented or wrapped. */
function* runsLike(origin: Origin, target: Source): Work<LineRange[]> {
  const { start, end } = origin.range;
  const length = (origin.source.lengthBefore[end] as number) - (origin.source.lengthBefore[start - 1] as number);
  const shift = raise(HASH_BASE, length);
  const wanted = { length, shift, hash: hashOfRun(origin.source.hashBefore, start - 1, end, shift) };
  const runs: LineRange[] = [];
  for (let first = 0; length > 0 && first < target.lines.length; first += LINES_PER_STEP) {
    collectRuns(target, wanted, first, runs);
    yield;
  }
  return origin.isCode ? runs.filter((run) => hasCode(target, run)) : runs;
}

/** In Python and YAML, moving one of the cited lines in or out of a block changes what it does. */
function isNestedDifferently(origin: Origin, target: Source, run: LineRange): boolean {
  // A formatter is free in how it indents list items, and what continues a line.
  const statements = (source: Source, range: LineRange) =>
    linesIn(source.code, range).filter(
      (line, index, all) => /^\s*\w/.test(line) && !/[,([{\\]\s*$/.test(all[index - 1] ?? ""),
    );
  const steps = (lines: string[]) =>
    lines.slice(1).map((line, index) => Math.sign(indentOf(line) - indentOf(lines[index])));
  const before = statements(origin.source, origin.range);
  const after = statements(target, run);
  return `${before.map(lineKey)}` === `${after.map(lineKey)}` && `${steps(before)}` !== `${steps(after)}`;
}

/** The run with the blank first and last lines that the citation had, or null if it is not really the same code. */
function confirmed(origin: Origin, target: Source, run: LineRange | undefined): LineRange | null {
  if (!run) return null;
  const cited = linesIn(origin.source.lines, origin.range);
  const found = linesIn(target.lines, run);
  const isSame =
    cited.every((line, index) => line === found[index]) ||
    canonical(cited, origin.isCode) === canonical(found, origin.isCode);
  if (!isSame || (target.nestsByIndentation && isNestedDifferently(origin, target, run))) return null;
  let { start, end } = run;
  for (
    let edge = origin.range.start - 1;
    isBlank(origin.source, edge) && start > 1 && isBlank(target, start - 2);
    edge++
  )
    start--;
  for (
    let edge = origin.range.end - 1;
    isBlank(origin.source, edge) && end < target.lines.length && isBlank(target, end);
    edge--
  )
    end++;
  return { start, end };
}

export function* countCopies(origin: Origin, target: Source): Work<number> {
  return (yield* runsLike(origin, target)).length;
}

/** The copy of the cited code that scores highest, wherever it came from. */
export function* bestCopy(origin: Origin, target: Source, score: (copy: LineRange) => number): Work<LineRange | null> {
  return confirmed(origin, target, best(yield* runsLike(origin, target), score)?.item);
}

/** `timeout: 5,` means nothing apart from the block that it is in; a definition or a long passage does. */
export function standsAlone({ source, range, isCode }: Origin): boolean {
  const words = countWords(rangeTokens(source.lines, range));
  const first = range.start - 1 + linesIn(source.lines, range).findIndex((line) => line.trim() !== "");
  return words >= WORDS_TO_STAND_ALONE || (isCode && words >= 2 && isTopLevel(source, first));
}

/** How many of the lines around one range also stand around another, nearer ones counting more. */
export function sharedNeighbours(one: Source, oneRange: LineRange, other: Source, otherRange: LineRange): number {
  const above = ({ start }: LineRange) => indexes(Math.max(0, start - 1 - NEIGHBOURHOOD_LINES), start - 1).reverse();
  const below = ({ end }: LineRange) => indexes(end, end + NEIGHBOURHOOD_LINES);
  let score = 0;
  for (const side of [above, below]) {
    const theirs = side(otherRange).map((index) => other.hashes[index]);
    side(oneRange).forEach((index, distance) => {
      const theirDistance = hasWord(one.lines[index]) ? theirs.indexOf(one.hashes[index]) : -1;
      if (theirDistance >= 0) score += 1 / (1 + Math.max(distance, theirDistance));
    });
  }
  return score;
}

/** Whether a copy in a new place can be told from a look-alike. */
export function isRecognizable(origin: Origin, target: Source, copy: LineRange): boolean {
  return standsAlone(origin) || sharedNeighbours(origin.source, origin.range, target, copy) >= 0.5;
}

/**
 * The cited code in a later version of its file, unchanged. A twin that was there all along is not it. `inPlace` says
 * that the diff leads to it; otherwise it was moved past other code.
 */
export function* locateCopy(origin: Origin, target: Source): Work<{ range: LineRange; inPlace: boolean } | null> {
  const copies = yield* runsLike(origin, target);
  if (copies.length === 0) return null;
  const twins = (yield* runsLike(origin, origin.source)).filter((twin) => !isWithin(origin.range, twin.start - 1));
  const likeness = (from: LineRange, copy: LineRange) => sharedNeighbours(origin.source, from, target, copy);
  const answer = (copy: LineRange | undefined, inPlace: boolean) => {
    const range = confirmed(origin, target, copy);
    return range && { range, inPlace };
  };
  // The one copy of unique code, among its old neighbours, needs no diff.
  if (twins.length === 0 && copies.length === 1 && likeness(origin.range, copies[0] as LineRange) >= 2)
    return answer(copies[0], true);

  const alignment = yield* align(origin.source, target);
  const sourcesOf = (copy: LineRange) => alignment.backward.subarray(copy.start - 1, copy.end);
  const shareFollowed = (copy: LineRange) =>
    sourcesOf(copy).filter((index) => isWithin(origin.range, index)).length / (copy.end - copy.start + 1);
  const twinLines = new Set(twins.flatMap((twin) => indexes(twin.start - 1, twin.end)));
  // When one of several equal passages goes, the diff may pair the wrong ones, so their neighbours decide.
  const lostTwins =
    copies.length > twins.length
      ? []
      : twins.filter((twin) => (alignment.forward[twin.start - 1] as number) < 0).slice(0, 20);
  const isTwins = (copy: LineRange) => lostTwins.some((twin) => likeness(twin, copy) > likeness(origin.range, copy));

  const followed = best(copies, shareFollowed);
  if (followed && followed.score > 0.5 && !isTwins(followed.item)) return answer(followed.item, true);
  const unclaimed = copies
    .filter((copy) => !sourcesOf(copy).some((index) => twinLines.has(index) && !isWithin(origin.range, index)))
    .slice(0, 50)
    .filter((copy) => !isTwins(copy));
  const [, , from, to] = hunkAround(alignment, origin.range.start - 1);
  const inHunk = unclaimed.find((copy) => copy.start > from && copy.start - 1 <= to);
  if (inHunk) return answer(inHunk, true);

  const likeliest = best(unclaimed, (copy) => likeness(origin.range, copy) - Math.abs(copy.start - from) / 1e7);
  const rivalled = copies.length <= twins.length && (likeliest?.score ?? 0) < 1;
  return likeliest && !rivalled && isRecognizable(origin, target, likeliest.item)
    ? answer(likeliest.item, false)
    : null;
}
