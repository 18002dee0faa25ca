/** Running totals by slot. Whole numbers, so that a sum does not depend on the order of its terms. */
export interface SlotScores {
  text: Int32Array;
  /** Twice the number of words in common with the task, and one more for any synonym. */
  evidence: Uint16Array;
  nearness: Uint8Array;
  /** A scratch buffer for the slots that matched. */
  found: Int32Array;
}

const scoresFor = (slots: number): SlotScores => ({
  text: new Int32Array(slots),
  evidence: new Uint16Array(slots),
  nearness: new Uint8Array(slots),
  found: new Int32Array(slots),
});

let shared = scoresFor(0);

/**
 * Clears and returns a buffer that all searches share, so each must copy out what it needs before it returns or calls
 * back.
 */
export function emptyScores(slots: number): SlotScores {
  if (slots > shared.text.length) shared = scoresFor(2 * slots);
  for (const totals of [shared.text, shared.evidence, shared.nearness]) totals.fill(0, 0, slots);
  return shared;
}
