import { hasNegation, INSTEAD_OF } from "../text/negation.ts";
import { termsOf } from "./terms.ts";

// English only: in another language, a reversed rule is merely `edited`.

/** No negations, but adding one to a cited sentence takes its rule back. */
const withdrawal = /\b(?:without|deprecated|optional|unnecessary|unsupported|stop)\b/i;

/** Words after which a sentence turns to what it rejects. */
const contrast = new RegExp(String.raw`\b(?:${INSTEAD_OF}|over|in favou?r of)\b`, "i");
const clauseBreak = /[,;:(]|\s[-–—]\s|\b(?:but|because|so|unless|since)\b/i;

const antonyms = [
  ["before", "after"],
  ["enable", "disable"],
  ["enabled", "disabled"],
  ["include", "exclude"],
  ["allow", "deny"],
  ["accept", "reject"],
  ["add", "remove"],
  ["least", "most"],
  ["public", "private"],
  ["inside", "outside"],
  ["uppercase", "lowercase"],
].map((pair) => pair.map((word) => new RegExp(`\\b${word}\\b`, "i")) as [RegExp, RegExp]);

/** For each term, whether the sentence is against it. In "use tabs, not spaces", it is against spaces only. */
function stances(sentence: string): Map<string, boolean> {
  const against = new Map<string, boolean>();
  for (const clause of sentence.split(clauseBreak)) {
    clause.split(contrast).forEach((part, index) => {
      const isAgainst = (hasNegation(part) || withdrawal.test(part)) !== index > 0;
      for (const term of termsOf(part)) if (!against.has(term)) against.set(term, isAgainst);
    });
  }
  return against;
}

/** With `keyTerms`, a turn on other words does not count. */
export function saysTheOpposite(before: string, after: string, keyTerms = new Set<string>()): boolean {
  const then = stances(before);
  const now = stances(after);
  const shared = [...then.keys()].filter((term) => now.has(term) && (keyTerms.size === 0 || keyTerms.has(term)));
  const reversed = shared.filter((term) => then.get(term) !== now.get(term));
  if (reversed.length > 0) return true;
  const swapped = (from: RegExp, to: RegExp) =>
    from.test(before) && !to.test(before) && to.test(after) && !from.test(after);
  return antonyms.some(([one, other]) => swapped(one, other) || swapped(other, one));
}
