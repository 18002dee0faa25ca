import type { Anchor } from "../domain/citation.ts";
import { lineKey } from "./align.ts";
import { excerptPassage, type Passage } from "./passage.ts";
import { best, similarityTo } from "./similarity.ts";
import { isNegated, statesValue, termsOf, valuesOf } from "./terms.ts";

/** The key terms of an anchor that stand in none of the passages. */
export function lostTerms(anchor: Anchor, remaining: Passage[]): string[] {
  return [
    ...anchor.codeTerms.filter((term) => !remaining.some((passage) => passage.terms().inCode.has(term))),
    ...anchor.proseTerms.filter((term) => !remaining.some((passage) => passage.terms().all.has(term))),
  ];
}

/** Whether an edit of the cited lines changed a value that the fact states, or made cited prose say the opposite. */
export function contradicts(fact: string, anchor: Anchor, now: Passage): boolean {
  if (!anchor.excerpt) return false;
  const then = excerptPassage(anchor, anchor.excerpt);
  const keyTerms = [...anchor.codeTerms, ...anchor.proseTerms];
  const holdsKeyTerm = (text: string) => keyTerms.some((term) => termsOf(text).has(term));
  if (anchor.prose) {
    const [before, after] = [sentencesOf(then.lines), sentencesOf(now.lines)];
    const reversed = rewrites(before, after).some(
      ({ old, closest }) => (keyTerms.length === 0 || holdsKeyTerm(old)) && isNegated(old) !== isNegated(closest),
    );
    // In prose "on" and "no" are seldom switches.
    const numbersOf = (text: string) =>
      valuesOf(text).filter((value) => /\d/.test(value) || /\b(?:en|dis)abled\b/.test(text));
    return reversed || (statesValue(fact) && valueChanged(before, after, holdsKeyTerm, numbersOf));
  }
  // The comment on a line can be what ties its value to the fact.
  const commented = new Set(then.code.filter((_, index) => holdsKeyTerm(then.lines[index] ?? "")));
  return statesValue(fact) && valueChanged(then.code, now.code, (line) => commented.has(line), valuesOf);
}

function sentencesOf(lines: readonly string[]): string[] {
  return lines.join("\n").split(/(?<=[.!?;])\s+|\n\s*\n|\n(?=\s*(?:[-+#|]|\d+\.)\s)/);
}

/** Each old line that did not survive, with the new line most like it and all the new lines. */
function rewrites(before: readonly string[], after: readonly string[]) {
  const [oldKeys, newKeys] = [new Set(before.map(lineKey)), new Set(after.map(lineKey))];
  const fresh = after.filter((line) => !oldKeys.has(lineKey(line)));
  return before.flatMap((old) => {
    const closest = newKeys.has(lineKey(old)) ? null : best(fresh, similarityTo(old));
    return closest ? [{ old, closest: closest.item, fresh }] : [];
  });
}

function valueChanged(
  before: readonly string[],
  after: readonly string[],
  holdsKeyTerm: (line: string) => boolean,
  valuesIn: (line: string) => string[],
): boolean {
  return rewrites(before, after).some(({ old, closest, fresh }) => {
    if (!holdsKeyTerm(old)) return false;
    // A formatter may have wrapped the value onto a line of its own.
    const wrapped =
      !lineKey(old).startsWith(lineKey(closest)) && valuesIn(closest).length >= valuesIn(old).length ? [] : fresh;
    const values = [closest, ...wrapped].flatMap(valuesIn);
    return valuesIn(old).some((value) => !values.includes(value));
  });
}
