import { diffArrays } from "diff";
import { perFile, type TextFile } from "./reader.ts";

export function lineKey(line: string): string {
  return line.replace(/\s+/g, "");
}

/** Lines without their white space: what "the same code" compares. */
export const keysOf = perFile((file) => file.lines.map(lineKey));

/** For each line of one file, the index of the same line in the other, or -1. */
export interface Alignment {
  forward: Int32Array;
  backward: Int32Array;
}

/** Past this many edits, a stretch with no unique line in common counts as rewritten. */
const MAX_EDITS = 400;

const alignmentsFrom = perFile(() => new WeakMap<TextFile, Alignment>());

/** A patience diff: lines that are unique on both sides are matched first, so that braces cannot mislead it. */
export function align(before: TextFile, after: TextFile): Alignment {
  const known = alignmentsFrom(before).get(after);
  if (known) return known;
  const [a, b] = [keysOf(before), keysOf(after)];
  const alignment = { forward: new Int32Array(a.length).fill(-1), backward: new Int32Array(b.length).fill(-1) };
  const match = (i: number, j: number) => {
    alignment.forward[i] = j;
    alignment.backward[j] = i;
  };
  const stretches: Stretch[] = [[0, a.length, 0, b.length]];
  for (let stretch = stretches.pop(); stretch; stretch = stretches.pop()) {
    let [aFrom, aTo, bFrom, bTo] = stretch;
    while (aFrom < aTo && bFrom < bTo && a[aFrom] === b[bFrom]) match(aFrom++, bFrom++);
    while (aFrom < aTo && bFrom < bTo && a[aTo - 1] === b[bTo - 1]) match(--aTo, --bTo);
    if (aFrom === aTo || bFrom === bTo) continue;
    const pins = longestRising(uniquePairs(a, b, [aFrom, aTo, bFrom, bTo]));
    if (pins.length === 0) {
      matchRepeatedLines(a, b, [aFrom, aTo, bFrom, bTo], match);
      continue;
    }
    for (const [i, j] of pins) {
      match(i, j);
      stretches.push([aFrom, i, bFrom, j]);
      [aFrom, bFrom] = [i + 1, j + 1];
    }
    stretches.push([aFrom, aTo, bFrom, bTo]);
  }
  alignmentsFrom(before).set(after, alignment);
  return alignment;
}

type Stretch = [aFrom: number, aTo: number, bFrom: number, bTo: number];
type Pair = [aIndex: number, bIndex: number];

function uniquePairs(a: string[], b: string[], [aFrom, aTo, bFrom, bTo]: Stretch): Pair[] {
  const inB = uniqueLines(b, bFrom, bTo);
  const pairs: Pair[] = [];
  for (const [key, i] of uniqueLines(a, aFrom, aTo)) {
    const j = inB.get(key) ?? -1;
    if (i >= 0 && j >= 0 && key !== "") pairs.push([i, j]);
  }
  return pairs;
}

/** Each line's index, or -1 if it repeats. */
function uniqueLines(keys: string[], from: number, to: number): Map<string, number> {
  const indexes = new Map<string, number>();
  for (let index = from; index < to; index++) {
    const key = keys[index] as string;
    indexes.set(key, indexes.has(key) ? -1 : index);
  }
  return indexes;
}

/** The longest chain of pairs that is in order on both sides. */
function longestRising(pairs: Pair[]): Pair[] {
  type Link = { pair: Pair; previous: Link | undefined };
  const piles: Link[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, piles.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((piles[middle] as Link).pair[1] < pair[1]) low = middle + 1;
      else high = middle;
    }
    piles[low] = { pair, previous: piles[low - 1] };
  }
  const chain: Pair[] = [];
  for (let link = piles.at(-1); link; link = link.previous) chain.push(link.pair);
  return chain.reverse();
}

function matchRepeatedLines(a: string[], b: string[], stretch: Stretch, match: (i: number, j: number) => void): void {
  let [i, aTo, j, bTo] = stretch;
  for (const change of diffArrays(a.slice(i, aTo), b.slice(j, bTo), { maxEditLength: MAX_EDITS }) ?? []) {
    if (change.added) j += change.count;
    else if (change.removed) i += change.count;
    else for (let line = 0; line < change.count; line++) match(i++, j++);
  }
}
