import { memoized } from "../base/work.ts";
import { termsOf, termsOfFact } from "../citations/terms.ts";

export interface Statement {
  text: string;
  globs: readonly string[];
}

export type Relation = "rewording" | "contradiction" | "related" | "different";

const profileOf = memoized(({ text, globs }: Statement) => {
  const words = [...termsOf(text)].filter((term) => !/^\d/.test(term));
  return {
    words: new Set(words),
    key: JSON.stringify([words.sort(), globs.toSorted()]),
    claim: `${/\b(?:no|not|never|avoid)\b|n't/i.test(text)} ${statedValues(text)}`,
  };
});

export function compareStatements(a: Statement, b: Statement): Relation {
  const [one, other] = [profileOf(a), profileOf(b)];
  if (one.key === other.key) return one.claim === other.claim ? "rewording" : "contradiction";
  const shared = [...one.words].filter((word) => other.words.has(word)).length;
  return shared * 4 > one.words.size + other.words.size ? "related" : "different";
}

export function statedValues(text: string): string[] {
  return [...termsOfFact(text)].filter((term) => /^\d/.test(term));
}
