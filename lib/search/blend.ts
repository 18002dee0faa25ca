import { Nearness } from "./path-index.ts";
import type { Tally } from "./tally.ts";

/** The most that usefulness adds to a score or takes from it. */
const NUDGE = 0.1;
/** Enough of a lead that no nudge undoes it. */
const LEAD = 1.3;
const NEIGHBOUR_FACTOR = 1.15;
/** In the tally's terms: two words and a synonym. */
const SLIGHT_EVIDENCE = 5;

export interface Matches {
  slots: Int32Array;
  scores: Float64Array;
}

/** Drops the facts that have nothing to do with the task, and gives each of the others one score. */
export function blend(tally: Tally, usefulness: readonly number[], wordsNeeded: number): Matches {
  const { text, evidence, nearness } = tally;
  const found = new Int32Array(usefulness.length);
  let [count, best, bestSlight, mostUseful, onTopic] = [0, 0.1, 0.1, Number.MIN_VALUE, false];
  for (let slot = 0; slot < usefulness.length; slot++) {
    const shared = evidence[slot] as number;
    const near = nearness[slot] as number;
    if (shared === 0 && near < Nearness.sibling) continue;
    found[count++] = slot;
    const score = text[slot] as number;
    if (score > best) best = score;
    if (score > bestSlight && shared <= SLIGHT_EVIDENCE) bestSlight = score;
    const size = Math.abs(usefulness[slot] as number);
    if (size > mostUseful) mostUseful = size;
    if (shared >= 2 * wordsNeeded || near > 0) onTopic = true;
  }
  if (!onTopic) count = 0;

  // A fact about this very place passes all that only share words. One about all of `src` passes only slight matches.
  const lead = LEAD * NEIGHBOUR_FACTOR ** Nearness.sibling;
  const lifts = [0, 0, 0.2 * bestSlight, 1.2 * lead * bestSlight, 1.3 * lead * best, 1.8 * lead * best];
  const factors = lifts.map((_, near) => NEIGHBOUR_FACTOR ** Math.min(near, Nearness.sibling));
  const scores = new Float64Array(count);
  for (let index = 0; index < count; index++) {
    const slot = found[index] as number;
    const near = nearness[slot] as number;
    const fit = (text[slot] as number) * (factors[near] as number) + (lifts[near] as number);
    scores[index] = fit * (1 + NUDGE * ((usefulness[slot] as number) / mostUseful));
  }
  return { slots: found.subarray(0, count), scores };
}
