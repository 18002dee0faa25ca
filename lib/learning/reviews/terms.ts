// The classifier's word features. Their weights are learned, starting from zero.
import { everywhere, identifier } from "./grammar.ts";
import type { Reading } from "./reading.ts";

const everyName = everywhere(identifier);

/** All identifiers count as one word, and so do all quotations and all URLs. */
function wordsOf(text: string): string[] {
  const general = text.replace(everyName, "CODE0Z").replace(/\b(CODE|QUOTE|URL)\d+Z/g, "_$1");
  return general.toLowerCase().match(/[a-z_]+(?:'[a-z]+)?/g) ?? [];
}

const pairsOf = (words: string[]) => words.map((word, at) => `${words[at - 1] ?? "^"} ${word}`);
const tagged = (tag: string, terms: string[]) => [...new Set(terms)].map((term) => `${tag}:${term}`);

/** Words of the rule ("w:"), pairs as written, since wording drops the hedges ("p:"), and words nearby ("n:"). */
export function termsOf({ statement, sentence, passage }: Reading): string[] {
  return [
    ...tagged("w", wordsOf(statement)),
    ...tagged("p", pairsOf(wordsOf(sentence))),
    ...tagged("n", wordsOf(passage)),
  ];
}
