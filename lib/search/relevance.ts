import { forEachTerm, type Term } from "./tokens.ts";
import { generic, synonymsOf, trade } from "./weights.ts";

// Decides which facts are worth giving unasked. BM25 orders facts, but its scores grow with the prompt and the repository.

export const P = {
  least: 0.3,
  ofBest: 0.5,
  trade: 1,
  synonym: 0.8,
  power: 0.5,
  base: 1,
  prior: 10,
  name: 1.5,
  part: 1,
  cap: 3,
};

/** For each fact that has the term, visits its slot and the term's impact there, from 0 to 1. */
export interface Holders {
  size: number;
  count(term: Term): number;
  forEach(term: Term, visit: (slot: number, impact: number) => void): void;
}

/** The parts of an identifier share one word's weight: `open_instance_resource` is not about all that opens. */
function weightsOf(prompt: string): { weights: Map<Term, number>; length: number } {
  const weights = new Map<Term, number>();
  let length = 0;
  for (const written of new Set(prompt.split(/[^\w.\x80-\uffff]+/))) {
    const terms: [Term, string][] = [];
    forEachTerm(written, (term, shape) => shape === "character" || generic.has(term) || terms.push([term, shape]));
    const parts = terms.filter(([, shape]) => shape === "word").length;
    for (const [term, shape] of terms) {
      const weight =
        shape === "word" ? (trade.has(term) ? P.trade : 1) / parts ** P.part : shape === "name" ? P.name : 1;
      const known = weights.get(term) ?? 0;
      if (weight <= known) continue;
      weights.set(term, weight);
      if (shape !== "name") length += weight - known;
    }
  }
  return { weights, length };
}

/** By slot, how much of the prompt each fact covers. */
export function relevanceTo(prompt: string, holders: Holders, slots: number): Float32Array {
  const { weights, length } = weightsOf(prompt);
  const relevance = new Float32Array(slots);
  const credited = new Int32Array(slots);
  const scale = (P.base + length) ** -P.power;
  const seen = new Set<Term>();
  for (const [word, weight] of weights) {
    for (const term of [word, ...(synonymsOf.get(word) ?? [])]) {
      if (seen.has(term)) continue;
      seen.add(term);
      const rarity = Math.min(1, Math.log((holders.size + P.prior) / holders.count(term)) / P.cap);
      const worth = scale * weight * rarity * (term === word ? 1 : P.synonym);
      holders.forEach(term, (slot, impact) => {
        if (credited[slot] !== word) (relevance[slot] as number) += worth * impact;
        credited[slot] = word;
      });
    }
  }
  return relevance;
}
