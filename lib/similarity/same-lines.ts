// Two facts about the same lines may differ in more words than `compareStatements` allows, and still be one rule.
import { valuesOfFact } from "../citations/terms.ts";
import type { Citation, Placement } from "../domain/citation.ts";
import { splitIdentifier, splitWords, wordTable } from "../text/words.ts";
import { type Profile, profileOf, type Statement, swapsPlaces } from "./compare.ts";
import type { Mention } from "./sentence.ts";
import { meaningOf, meanings } from "./sentence-words.ts";

export interface Cited {
  item: Statement;
  citations: Citation[];
  placements?: (Placement | null)[];
}

/** `key` is equal for one word with one stance, under one condition. */
type Word = Mention & { key: string; isLight: boolean };

/** Words that a rewording adds or drops freely, unless the cited code has them. */
const light = meanings(`project repository codebase code file shared value command call request suite something
  make put pass manage handle apply follow include contain`);
/** Not synonyms everywhere, but on the same lines they name one thing. */
const alike = new Map(
  wordTable(`store save persist keep hold, read load, define declare live locate, check verify validate, log logger,
    create generate produce, limit cap, return respond, delete remove`).flatMap((group) =>
    group.map((word) => [meaningOf(word), meaningOf(group[0] as string)] as const),
  ),
);
const limiting = /^(?:if|unless|except|before|after|until|outside|above|below|only|not|all|min)\b/;

/**
 * Whether `fuller` says all that `other` does, and little more, so that recall loses nothing by hiding `other`. Words
 * that each has and the other lacks keep them apart: "stored in cents" and "shown in cents" cite the same line.
 */
export function covers(fuller: Cited, other: Cited): boolean {
  if (!shareLines(fuller, other)) return false;
  const [one, two] = [profileOf(fuller.item), profileOf(other.item)];
  if (termsOf(one) !== termsOf(two) || swapsPlaces(one, two)) return false;
  const [said, sought] = [wordsOf(one, fuller), wordsOf(two, other)];
  const [added, dropped] = [wordsBeyond(said, sought), wordsBeyond(sought, said)];
  if (sought.filter(({ isLight }) => !isLight).length < 2 || dropped.some(({ isLight }) => !isLight)) return false;
  // "In a database transaction" and "tabs, not spaces" only add detail. Any other word may be a verb, and another claim.
  const isDetail = ({ meaning, role, scope, phrase }: Word) =>
    one.rejected.includes(meaning) ||
    ((role || scope) && said.some((word) => word.phrase === phrase && !added.includes(word)));
  // "Of response bodies" adds nothing to "of request bodies": it takes a word's place.
  const replaces = ({ role }: Word) => dropped.some((word) => word.role === role);
  return added.every((word) => word.isLight || (isDetail(word) && !replaces(word)));
}

function wordsBeyond(words: Word[], others: Word[]): Word[] {
  const keys = new Set(others.map(({ key }) => key));
  return words.filter(({ key }) => !keys.has(key));
}

function shareLines({ placements: these = [] }: Cited, { placements: those = [] }: Cited): boolean {
  const meet = (a: Placement | null, b: Placement | null) =>
    a?.range && b?.range && a.path === b.path && a.range.start <= b.range.end && b.range.start <= a.range.end;
  return these.some((one) => those.some((other) => meet(one, other)));
}

/** What must be equal: where it holds, its values, its conditions, and whether it forbids or allows. */
function termsOf({ text, trail, globs, values, mentions, negations, rejected, lenient }: Profile): string {
  const limits = mentions.flatMap(({ meaning, scope }) =>
    [meaning, scope].flatMap((word) => limiting.exec(word) ?? []),
  );
  const amounts = [...values.map(({ amount }) => `#${amount}`), ...mentions.map(({ meaning }) => meaning)];
  const sets = [globs, valuesOfFact(text), amounts.filter((amount) => /^#\S+ (?!times)/.test(amount)), limits];
  const forbids = negations > 0 && rejected.length === 0;
  return JSON.stringify([trail, forbids, lenient, sets.map((set) => [...new Set(set)].sort())]);
}

/** An identifier comes as its words, and a noun as its verb. A flag or a symbol stays as written. */
function partsOf({ meaning, spelling }: Mention): string[] {
  const isIdentifier = /^\w[\w.]*$/.test(meaning) && !/^[a-z]+$/.test(meaning);
  const words = isIdentifier ? splitWords(spelling?.letters ?? meaning).flatMap(splitIdentifier) : undefined;
  const parts = words?.map((word) => meaningOf(word.toLowerCase())) ?? [meaning];
  return parts.map((part) => alike.get(part) ?? part.replace(/(?<=.{5})(?:ation|at|ion)$/, ""));
}

function wordsOf({ mentions, rejected }: Profile, { citations }: Cited): Word[] {
  const anchors = citations.flatMap((citation) => (citation.type === "file" ? citation.anchors : []));
  const inCode = new Set(anchors.flatMap(({ codeTerms }) => codeTerms).map(meaningOf));
  return mentions.flatMap((mention) => {
    const { meaning, code, scope, isNegated } = mention;
    const isAgainst = rejected.length > 0 ? rejected.includes(meaning) : isNegated;
    const isLight = light.has(meaning) && code === undefined && !inCode.has(meaning);
    return partsOf(mention).map((part) => ({ ...mention, isLight, key: `${isAgainst} ${scope} ${part}` }));
  });
}
