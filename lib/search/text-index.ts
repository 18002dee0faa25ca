import { Postings } from "./postings.ts";
import type { Tally } from "./tally.ts";
import { type Described, impactsOf, MAX_IMPACT, P, type TaskTerms } from "./weights.ts";

/** A posting is one small integer: the slot, and below it the term's impact in that fact. */
const IMPACT_BITS = 7;

export class TextIndex {
  readonly #postings = new Postings();
  #size = 0;

  add(slot: number, fact: Described): void {
    for (const [term, impact] of impactsOf(fact)) this.#postings.add(term, (slot << IMPACT_BITS) | impact);
    this.#size++;
  }

  delete(slot: number, fact: Described): void {
    for (const [term, impact] of impactsOf(fact)) this.#postings.delete(term, (slot << IMPACT_BITS) | impact);
    this.#size--;
  }

  /** Adds each fact's BM25 score to the tally. */
  score({ terms }: TaskTerms, tally: Tally): void {
    for (const [term, { weight, evidence }] of terms) {
      const postings = this.#postings.get(term);
      if (postings.length === 0) continue;
      const rarity = Math.log(1 + (this.#size - postings.length + 0.5) / (postings.length + 0.5)) ** P.idf;
      accumulate(
        postings,
        (weight * rarity) / MAX_IMPACT,
        evidence === "word" ? 2 : 0,
        +(evidence === "synonym"),
        tally,
      );
    }
  }
}

function accumulate(postings: readonly number[], factor: number, word: number, synonym: number, tally: Tally): void {
  const { text, evidence } = tally;
  for (let index = 0; index < postings.length; index++) {
    const posting = postings[index] as number;
    const slot = posting >> IMPACT_BITS;
    text[slot] = (text[slot] as number) + factor * (posting & MAX_IMPACT);
    evidence[slot] = ((evidence[slot] as number) + word) | synonym;
  }
}
