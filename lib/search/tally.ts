/** Running totals by slot. One is shared by all searches, so each must copy out what it needs before it returns. */
class Tally {
  text = new Float64Array(0);
  /** Twice the number of words in common with the task, and one more for any synonym. */
  evidence = new Uint16Array(0);
  nearness = new Uint8Array(0);

  reset(slots: number): this {
    if (slots > this.text.length) {
      this.text = new Float64Array(2 * slots);
      this.evidence = new Uint16Array(2 * slots);
      this.nearness = new Uint8Array(2 * slots);
    }
    for (const totals of [this.text, this.evidence, this.nearness]) totals.fill(0, 0, slots);
    return this;
  }
}

const shared = new Tally();

export type { Tally };

export function emptyTally(slots: number): Tally {
  return shared.reset(slots);
}
