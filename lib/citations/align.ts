import { memoized, memoizedWork, type Work } from "../base/work.ts";
import type { Source } from "./source.ts";

/** For each line of one file, the index of the same line in the other, or -1. */
export interface Alignment {
  forward: Int32Array;
  backward: Int32Array;
}

/** Part of two files, side by side; each `To` is exclusive. */
export type Stretch = [aFrom: number, aTo: number, bFrom: number, bTo: number];
type Pair = [aIndex: number, bIndex: number];

/** A larger stretch with no unique line in common counts as rewritten. */
const MAX_TABLE_CELLS = 250_000;
/** Lines can be arranged so that each pass finds one unique pair. Real files need a few passes, and the rest counts as rewritten. */
const MAX_PASSES = 32;
const MARGIN_LINES = 10;
const LINES_PER_STEP = 20_000;

const alignmentsFrom = memoized((before: Source) =>
  memoizedWork((after: Source) => patienceDiff(before.hashes, after.hashes)),
);

/** Lines that are unique on both sides are matched first, so that braces and blank lines cannot mislead it. */
export function align(before: Source, after: Source): Work<Alignment> {
  return alignmentsFrom(before)(after);
}

function* patienceDiff(a: Int32Array, b: Int32Array): Work<Alignment> {
  const alignment = { forward: new Int32Array(a.length).fill(-1), backward: new Int32Array(b.length).fill(-1) };
  const match = (i: number, j: number) => {
    alignment.forward[i] = j;
    alignment.backward[j] = i;
  };
  const stretches = [withoutCommonEnds(a, b, match)];
  let linesLeft = MAX_PASSES * (a.length + b.length);
  for (let stretch = stretches.pop(), isFirst = true; stretch; stretch = stretches.pop(), isFirst = false) {
    const rest = isFirst ? stretch : growInwards(a, b, stretch, match);
    if (rest[0] === rest[1] || rest[2] === rest[3]) continue;
    linesLeft -= rest[1] - rest[0] + rest[3] - rest[2];
    if (linesLeft < 0) break;
    const pins = yield* uniquePairsInOrder(a, b, rest);
    if (pins.length > 0) splitAtPins(rest, pins, match, stretches);
    else matchByTable(a, b, growInwards(a, b, rest, match), match);
  }
  return alignment;
}

/** Matches the lines that are unique on both sides, and adds what lies between them to `stretches`. */
function splitAtPins([aFrom, aTo, bFrom, bTo]: Stretch, pins: Pair[], match: Match, stretches: Stretch[]): void {
  for (let index = 0; index < pins.length; index++) {
    const pin = pins[index] as Pair;
    match(pin[0], pin[1]);
    if (aFrom < pin[0] && bFrom < pin[1]) stretches.push([aFrom, pin[0], bFrom, pin[1]]);
    aFrom = pin[0] + 1;
    bFrom = pin[1] + 1;
  }
  stretches.push([aFrom, aTo, bFrom, bTo]);
}

function matchByTable(a: Int32Array, b: Int32Array, stretch: Stretch, match: Match): void {
  if ((stretch[1] - stretch[0]) * (stretch[3] - stretch[2]) > MAX_TABLE_CELLS) return;
  for (const [i, j] of heaviestPairs(stretch, (i, j) => Number(a[i] === b[j]))) match(i, j);
}

type Match = (i: number, j: number) => void;

/** Leaves a margin: near a change, equal lines may belong to another of several like blocks. */
function withoutCommonEnds(a: Int32Array, b: Int32Array, match: Match): Stretch {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && a[head] === b[head]) head++;
  while (tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  const overlap = Math.max(0, head + tail - shorter);
  [head, tail] = [Math.max(0, head - overlap - MARGIN_LINES), Math.max(0, tail - overlap - MARGIN_LINES)];
  for (let index = 0; index < head; index++) match(index, index);
  for (let index = 1; index <= tail; index++) match(a.length - index, b.length - index);
  return [head, a.length - tail, head, b.length - tail];
}

/** Matches equal lines from both ends in turn, so that a line which fits either way goes with the nearer matched line. */
function growInwards(a: Int32Array, b: Int32Array, [aFrom, aTo, bFrom, bTo]: Stretch, match: Match): Stretch {
  // The edge of a file says less than a matched line does, so it comes last.
  const isAtStart = aFrom === 0;
  const isAtEnd = aTo === a.length;
  while (aFrom < aTo && bFrom < bTo) {
    const headFits = a[aFrom] === b[bFrom];
    const tailFits = a[aTo - 1] === b[bTo - 1];
    if (!headFits && !tailFits) break;
    const takesHead = headFits && !(isAtStart && !isAtEnd && tailFits);
    if (takesHead) match(aFrom++, bFrom++);
    if (tailFits && aFrom < aTo && bFrom < bTo && !(isAtEnd && takesHead)) match(--aTo, --bTo);
  }
  return [aFrom, aTo, bFrom, bTo];
}

/** Each line's index, or -1 if it repeats. */
function* uniqueLines(hashes: Int32Array, from: number, to: number): Work<Map<number, number>> {
  const found = new Map<number, number>();
  for (let index = from; index < to; index++) {
    // Shifted into the range of V8's small integers, which need no allocation.
    const key = (hashes[index] as number) >> 1;
    if (key !== 0) found.set(key, found.has(key) ? -1 : index);
    if ((index - from) % LINES_PER_STEP === 0) yield;
  }
  return found;
}

/** The longest chain of lines that are unique on both sides and in the same order. */
function* uniquePairsInOrder(a: Int32Array, b: Int32Array, [aFrom, aTo, bFrom, bTo]: Stretch): Work<Pair[]> {
  type Link = { i: number; j: number; previous: Link | undefined };
  const inA = yield* uniqueLines(a, aFrom, aTo);
  const inB = yield* uniqueLines(b, bFrom, bTo);
  const piles: Link[] = [];
  for (let i = aFrom; i < aTo; i++) {
    if (i % LINES_PER_STEP === 0) yield;
    const key = (a[i] as number) >> 1;
    const j = inB.get(key) ?? -1;
    if (j < 0 || inA.get(key) !== i) continue;
    let low = 0;
    for (let high = piles.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((piles[middle] as Link).j < j) low = middle + 1;
      else high = middle;
    }
    piles[low] = { i, j, previous: low > 0 ? piles[low - 1] : undefined };
  }
  const chain: Pair[] = [];
  for (let link = piles.at(-1); link; link = link.previous) chain.push([link.i, link.j]);
  return chain.reverse();
}

/** The pairs of lines, in order on both sides, whose weights add up to the most. */
export function heaviestPairs([aFrom, aTo, bFrom, bTo]: Stretch, weigh: (i: number, j: number) => number): Pair[] {
  const height = aTo - aFrom + 1;
  const width = bTo - bFrom + 1;
  const totals = new Float32Array(height * width);
  for (let row = 1; row < height; row++) {
    for (let column = 1, cell = row * width + 1; column < width; column++, cell++) {
      const paired = (totals[cell - width - 1] as number) + weigh(aFrom + row - 1, bFrom + column - 1);
      totals[cell] = Math.max(paired, totals[cell - width] as number, totals[cell - 1] as number);
    }
  }
  const pairs: Pair[] = [];
  for (let row = height - 1, column = width - 1; row > 0 && column > 0; ) {
    const cell = row * width + column;
    if (totals[cell] === totals[cell - 1]) column--;
    else if (totals[cell] === totals[cell - width]) row--;
    else pairs.push([aFrom + --row, bFrom + --column]);
  }
  return pairs.reverse();
}

/** The unmatched stretch that an old line is in, or would begin. */
export function hunkAround({ forward, backward }: Alignment, index: number): Stretch {
  let from = index;
  let to = index;
  while (from > 0 && (forward[from - 1] as number) < 0) from--;
  while (to < forward.length && (forward[to] as number) < 0) to++;
  return [from, to, (forward[from - 1] ?? -1) + 1, forward[to] ?? backward.length];
}
