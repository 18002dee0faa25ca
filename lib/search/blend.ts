import { Nearness } from "./path-index.ts";
import type { SlotScores } from "./scores.ts";

/** The most that usefulness adds to a score or takes from it, as a share. */
const NUDGE = 0.1;
/** Multiplies the text score, by `Nearness` level. */
const FACTORS = Float64Array.of(1, 1.15, 1.3, 1.3, 1.3, 1.3);
/** In the units of `SlotScores.evidence`: two words and a synonym. */
const SLIGHT_EVIDENCE = 5;

export interface Matches {
  slots: Int32Array;
  scores: Float64Array;
}

/** Drops the facts that have nothing to do with the task, and gives each of the others one score. */
export function blend(slotScores: SlotScores, usefulness: readonly number[], wordsNeeded: number): Matches {
  const found = matchingSlots(slotScores, usefulness.length);
  const isOnTopic = (slot: number) =>
    (slotScores.evidence[slot] as number) >= 2 * wordsNeeded || slotScores.nearness[slot] !== 0;
  const slots = found.some(isOnTopic) ? found : new Int32Array(0);
  const { best, bestSlight, mostUseful } = peaksOf(slots, slotScores, usefulness);
  // A fact about this very place passes all that only share words, whatever their factor and nudge. One about all of
  // `src` passes only slight matches, or a few dozen such facts would fill every answer.
  const lifts = Float64Array.of(0, 0, 0.2 * bestSlight, 2 * bestSlight, 2.2 * best, 3 * best);
  return { slots, scores: scoresOf(slots, slotScores, lifts, usefulness, mostUseful) };
}

/** The facts with a level above 0, in its order. Usefulness orders those of one level. */
export function byLevel(levels: ArrayLike<number>, usefulness: readonly number[]): Matches {
  const found: number[] = [];
  for (let slot = 0; slot < levels.length; slot++) if (levels[slot]) found.push(slot);
  const mostUseful = found.reduce((most, slot) => Math.max(most, Math.abs(usefulness[slot] as number)), 0) || 1;
  const scoreOf = (slot: number) => (levels[slot] as number) + NUDGE * ((usefulness[slot] as number) / mostUseful);
  return { slots: Int32Array.from(found), scores: Float64Array.from(found.map(scoreOf)) };
}

function matchingSlots({ evidence, nearness, found }: SlotScores, slots: number): Int32Array {
  const nearEnough = Nearness.sibling;
  let count = 0;
  // Branch-free, since the processor would mispredict a branch half the time.
  for (let slot = 0; slot < slots; slot++) {
    found[count] = slot;
    count += (-(evidence[slot] as number) | (nearEnough - 1 - (nearness[slot] as number))) >>> 31;
  }
  return found.slice(0, count);
}

function peaksOf(slots: Int32Array, { text, evidence }: SlotScores, usefulness: readonly number[]) {
  let best = 1;
  let bestSlight = 1;
  let mostUseful = 0;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index] as number;
    const score = text[slot] as number;
    if (score > bestSlight) {
      if (score > best) best = score;
      if ((evidence[slot] as number) <= SLIGHT_EVIDENCE) bestSlight = score;
    }
    const size = Math.abs(usefulness[slot] as number);
    if (size > mostUseful) mostUseful = size;
  }
  return { best, bestSlight, mostUseful };
}

function scoresOf(
  slots: Int32Array,
  { text, nearness }: SlotScores,
  lifts: Float64Array,
  usefulness: readonly number[],
  mostUseful: number,
): Float64Array {
  const scores = new Float64Array(slots.length);
  const nudge = Number.isFinite(1 / mostUseful) ? NUDGE / mostUseful : 0;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index] as number;
    const near = nearness[slot] as number;
    const fit = (text[slot] as number) * (FACTORS[near] as number) + (lifts[near] as number);
    scores[index] = fit * (1 + nudge * (usefulness[slot] as number));
  }
  return scores;
}
