import { Postings } from "./postings.ts";
import { relevantTo } from "./relevance.ts";
import type { SlotScores } from "./scores.ts";
import type { Term } from "./tokens.ts";
import { type Described, type Evidence, forEachImpact, MAX_IMPACT, type TaskTerms } from "./weights.ts";

/** A posting is one small integer: the slot, and below it the term's impact in that fact. */
const IMPACT_BITS = 7;
/** Scores are integers, so weights are scaled up before they are rounded. */
const PRECISION = 64;
/** A word is distinctive if no more facts have it than this many, or this share of them. */
const FEW = { count: 3, share: 0.25 };

export class TextIndex {
  readonly #postings = new Postings();
  #size = 0;

  add(slot: number, fact: Described): void {
    forEachImpact(fact, (term, impact) => this.#postings.add(term, (slot << IMPACT_BITS) | impact));
    this.#size++;
  }

  delete(slot: number, fact: Described): void {
    forEachImpact(fact, (term, impact) => this.#postings.delete(term, (slot << IMPACT_BITS) | impact));
    this.#size--;
  }

  isDistinctive(term: Term): boolean {
    const holders = this.#postings.get(term).length;
    return holders > 0 && holders <= Math.max(FEW.count, FEW.share * this.#size);
  }

  relevantTo(prompt: string, slots: number): (slot: number) => boolean {
    return relevantTo(
      prompt,
      {
        size: this.#size,
        count: (term) => this.#postings.get(term).length,
        forEach: (term, visit) => {
          for (const posting of this.#postings.get(term))
            visit(posting >> IMPACT_BITS, (posting & MAX_IMPACT) / MAX_IMPACT);
        },
      },
      slots,
    );
  }

  /** Adds each fact's BM25 score to its slot. */
  score({ terms }: TaskTerms, slotScores: SlotScores): void {
    for (const [term, { weight, evidence }] of terms) {
      const postings = this.#postings.get(term);
      const rarity = Math.log(1 + (this.#size - postings.length + 0.5) / (postings.length + 0.5));
      accumulate(postings, Math.ceil(PRECISION * weight * rarity), evidence, slotScores);
    }
  }
}

function accumulate(postings: Int32Array, factor: number, kind: Evidence, { text, evidence }: SlotScores): void {
  const word = kind === "word" ? 2 : 0;
  const synonym = kind === "synonym" ? 1 : 0;
  // The bundler turns a module's constants into variables, which the loop would load on every iteration.
  const shift = IMPACT_BITS | 0;
  const mask = MAX_IMPACT | 0;
  for (let index = 0; index < postings.length; index++) {
    const posting = postings[index] as number;
    const slot = posting >> shift;
    text[slot] = (text[slot] as number) + Math.imul(factor, posting & mask);
    evidence[slot] = ((evidence[slot] as number) + word) | synonym;
  }
}
