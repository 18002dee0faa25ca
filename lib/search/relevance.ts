import { forEachTerm, type Shape, type Term } from "./tokens.ts";
import { generic, synonymsOf } from "./weights.ts";

// Decides which facts are worth giving unasked. BM25 orders facts, but its scores grow with the prompt and the repository.

/** What a fact must share with a prompt, for each unit of the logarithm of the prompt's length. */
const THRESHOLD = 0.46;
const SHARE_OF_BEST = 0.5;
/** Rarity is measured as if there were this many more facts, since among three no word is rare. */
const UNSEEN_FACTS = 30;
const worth = { name: 1.5, synonym: 0.8 };
/** An identifier is often new to the facts, so it lengthens a prompt less than a word does. */
const IDENTIFIER_LENGTH = 0.25;

export interface Holders {
  size: number;
  count(term: Term): number;
  /** Visits the slot of each fact that has the term, with the term's impact there, from 0 to 1. */
  forEach(term: Term, visit: (slot: number, impact: number) => void): void;
}

/** The parts of an identifier share one word's weight: `open_instance_resource` is not about all that opens. */
function weightsOf(prompt: string): { weights: Map<Term, number>; length: number } {
  const weights = new Map<Term, number>();
  let length = 0;
  for (const written of new Set(prompt.split(/[^\w.\x80-\uffff]+/))) {
    const terms: [Term, Shape][] = [];
    forEachTerm(written, (term, shape) => shape === "character" || generic.has(term) || terms.push([term, shape]));
    const parts = terms.filter(([, shape]) => shape === "word").length;
    for (const [term, shape] of terms) {
      const weight = shape === "name" ? worth.name : shape === "word" ? 1 / parts : 1;
      const gain = Math.max(0, weight - (weights.get(term) ?? 0));
      if (gain > 0) weights.set(term, weight);
      if (shape !== "name") length += weight < 1 ? gain * IDENTIFIER_LENGTH : gain;
    }
  }
  return { weights, length };
}

/** Returns a test for the slots whose facts share enough rare words with the prompt. */
export function relevantTo(prompt: string, holders: Holders, slots: number): (slot: number) => boolean {
  const { weights, length } = weightsOf(prompt);
  const shared = new Float64Array(slots);
  // A word counts once for a fact, as itself or else as a synonym.
  const lastWord = new Float64Array(slots);
  const seen = new Set<Term>();
  const size = holders.size + UNSEEN_FACTS;
  for (const [word, weight] of weights) {
    for (const term of [word, ...(synonymsOf.get(word) ?? [])].filter((each) => !seen.has(each))) {
      seen.add(term);
      const rarity = 1 - Math.log(holders.count(term)) / Math.log(size);
      const value = weight * rarity * (term === word ? 1 : worth.synonym);
      holders.forEach(term, (slot, impact) => {
        if (lastWord[slot] !== word) (shared[slot] as number) += value * impact;
        lastWord[slot] = word;
      });
    }
  }
  const best = shared.reduce((most, each) => Math.max(most, each), 0);
  const least = Math.max(THRESHOLD * Math.log(1 + Math.max(1, length)), SHARE_OF_BEST * best);
  return (slot) => (shared[slot] as number) >= least;
}
