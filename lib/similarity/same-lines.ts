// Two facts about the same lines may differ in more words than `compareStatements` allows, and still be one rule.
import { valuesOfFact } from "../citations/terms.ts";
import type { Citation, Placement } from "../domain/citation.ts";
import { splitIdentifier, splitWords } from "../text/words.ts";
import { type Profile, profileOf, type Statement, swapsPlaces } from "./compare.ts";
import type { Mention } from "./sentence.ts";
import { meaningOf } from "./sentence-words.ts";

export interface Evidence {
  citations: Citation[];
  placements?: (Placement | null)[];
}

/** The share of the shorter statement's words, and of the longer one's, that both must have. */
const SHARED = { shorter: 0.6, longer: 0.4 };
const limiting = /^(?:if|unless|except|before|after|until|outside|above|below|only|not|all|max|min)\b|^#/;

/** Recall hides one of the two, so a difference that the code or the grammar shows keeps them apart. */
export function restatesOnSameLines(a: Statement, ofA: Evidence, b: Statement, ofB: Evidence): boolean {
  if (!shareLines(ofA, ofB)) return false;
  const [one, other] = [profileOf(a), profileOf(b)];
  if (termsOf(one) !== termsOf(other) || swapsPlaces(one, other)) return false;
  const [here, there] = [stancesOf(one), stancesOf(other)];
  const shared = [...here.keys()].filter((word) => there.has(word));
  if (shared.some((word) => here.get(word) !== there.get(word))) return false;
  const [fewer, more] = [Math.min(here.size, there.size), Math.max(here.size, there.size)];
  if (shared.length < Math.max(2, SHARED.shorter * fewer, SHARED.longer * more)) return false;
  const [x, y] = [ownWordsOf(one, ofA, there), ownWordsOf(other, ofB, here)];
  // "Stored in cents" and "shown in cents": nothing tells one changed word from a synonym.
  if (x.count === 1 && y.count === 1) return false;
  return !(x.namesCode && y.namesCode) && !x.addsClaim && !y.addsClaim;
}

function shareLines({ placements: these = [] }: Evidence, { placements: those = [] }: Evidence): boolean {
  const meet = (a: Placement | null, b: Placement | null) =>
    a?.range && b?.range && a.path === b.path && a.range.start <= b.range.end && b.range.start <= a.range.end;
  return these.some((one) => those.some((other) => meet(one, other)));
}

/** What must be equal: where it holds, its values, its conditions, and whether it forbids or allows. */
function termsOf({ text, trail, globs, values, mentions, negations, rejected, lenient, alternative }: Profile): string {
  const limits = mentions.flatMap(({ meaning, scope }) =>
    [meaning, scope].flatMap((word) => limiting.exec(word) ?? []),
  );
  const sets = [globs, valuesOfFact(text), values.flatMap(({ amount, hasUnit }) => (hasUnit ? amount : [])), limits];
  const forbids = negations > 0 && rejected.length === 0;
  return JSON.stringify([trail, forbids, lenient, alternative?.meaning, sets.map((set) => [...new Set(set)].sort())]);
}

const partsOf = ({ meaning, spelling }: Mention) =>
  /^[a-z]+$/.test(meaning)
    ? [meaning]
    : splitWords(spelling?.letters ?? meaning).flatMap((word) =>
        splitIdentifier(word).map((part) => meaningOf(part.toLowerCase())),
      );

/** Each word, and whether the statement is only against it. */
function stancesOf({ mentions, rejected }: Profile): Map<string, boolean> {
  const stances = new Map<string, boolean>();
  for (const mention of mentions) {
    const isAgainst = rejected.length > 0 ? rejected.includes(mention.meaning) : mention.isNegated;
    for (const part of partsOf(mention)) stances.set(part, isAgainst && stances.get(part) !== false);
  }
  return stances;
}

/** What a statement says that the other does not. */
function ownWordsOf({ text, mentions }: Profile, { citations }: Evidence, others: Map<string, boolean>) {
  const anchors = citations.flatMap((citation) => (citation.type === "file" ? citation.anchors : []));
  const inCode = new Set(anchors.flatMap(({ codeTerms, proseTerms }) => [...codeTerms, ...proseTerms]).map(meaningOf));
  const ownParts = (mention: Mention) => partsOf(mention).filter((part) => !others.has(part));
  const own = mentions.filter((mention) => ownParts(mention).length > 0);
  const isName = (mention: Mention) => mention.code !== undefined || ownParts(mention).some((part) => inCode.has(part));
  const joined = [...text.matchAll(/\b(?:and|or) (?:an? |the )?`?(\w+)/g)].map(([, word]) =>
    meaningOf(`${word}`.toLowerCase()),
  );
  return {
    count: own.length,
    namesCode: own.some(isName),
    addsClaim: own.some(({ meaning, scope }) => joined.includes(meaning) || /^(?:unless|except)$/.test(scope)),
  };
}
