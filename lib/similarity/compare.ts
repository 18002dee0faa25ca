import { termsOfFact } from "../citations/terms.ts";
import { splitTrail } from "../domain/statement.ts";
import { type Mention, readSentence, type Sentence } from "./sentence.ts";
import type { Spelling } from "./sentence-words.ts";

export interface Statement {
  text: string;
  globs: readonly string[];
}

export type Relation = "rewording" | "contradiction" | "related" | "different";

export interface Keys {
  /** What it is about. Rewordings and contradictions always have the same topic. */
  topic: string;
  /** What it says of that. Contradictions never have the same claim. */
  claim: string;
}

export interface Profile extends Statement, Sentence, Keys {
  /** The headings above a rule from a file. All else describes the rule alone. */
  trail: string;
  words: Set<string>;
}

/** The least overlap of words, as the cosine of their sets, at which one statement is worth showing beside another. */
const RELATED_OVERLAP = 0.25;
/** Longer statements must keep their order: looking for swaps takes cubic time, and reading them is guesswork. */
const MAX_REORDERED = 24;
const otherScript = /[\u0370-\u1fff\u3040-\ud7af]/;
const unspaced = /^[\u3040-\u9fff]$/;

const profiles = new WeakMap<Statement, Profile>();

function keysOfSentence({ text: whole, globs }: Statement, sentence: Sentence): Keys {
  const { trail, rule: text } = splitTrail(whole);
  const { mentions, values, negations, rejected, alternative } = sentence;
  const named = mentions.map(({ meaning, scope }) => {
    const word = meaning === alternative?.meaning ? alternative.kind : meaning;
    return scope ? `${scope}:${word}` : word;
  });
  // The grammar of other languages is not read, so there the order is all that says who does what.
  const words = named.length > MAX_REORDERED || otherScript.test(text) ? named : [...new Set(named)].sort();
  const about = words.length > 0 ? words.join(" ") : text.toLowerCase();
  return {
    topic: `${trail && `${trail}\0`}${about}\0${values.length}\0${globs.length > 0 ? [...new Set(globs)].sort().join("\0") : ""}`,
    claim: `${negations}\0${rejected.join(" ")}\0${values.map(({ amount }) => amount).join(" ")}\0${alternative?.meaning ?? ""}`,
  };
}

/**
 * Caches nothing, so an index keeps no profile of each fact. Tombstones store a hash of these keys: changing a
 * statement's keys lets its rejected rewordings be suggested again.
 */
export function keysOf(statement: Statement): Keys {
  return keysOfSentence(statement, readSentence(splitTrail(statement.text).rule));
}

export function profileOf(statement: Statement): Profile {
  const { text, globs } = statement;
  const known = profiles.get(statement);
  if (known?.text === text && known.globs === globs) return known;
  const { trail, rule } = splitTrail(text);
  const sentence = readSentence(rule);
  const words = new Set(
    sentence.mentions.map(({ meaning }, index, all) =>
      unspaced.test(meaning) ? meaning + (all[index + 1]?.meaning ?? "") : meaning,
    ),
  );
  const profile = { text, trail, globs, words, ...sentence, ...keysOfSentence(statement, sentence) };
  profiles.set(statement, profile);
  return profile;
}

/** Recall shows only one of two rewordings or contradictions, so in doubt two statements are merely related. */
export function compareStatements(a: Statement, b: Statement): Relation {
  const one = profileOf(a);
  const other = profileOf(b);
  if (one.topic !== other.topic) return overlapOf(one, other) >= RELATED_OVERLAP ? "related" : "different";
  const relation = relationOnOneTopic(one, other);
  // Under one heading, a document lists cases and does not argue with itself: "Never › use npm", "Never › use yarn".
  return relation === "contradiction" && one.trail ? "related" : relation;
}

/** The cosine similarity of their sets of words, from 0 to 1. */
export function overlap(a: Statement, b: Statement): number {
  return overlapOf(profileOf(a), profileOf(b));
}

function overlapOf({ words: one }: Profile, { words: other }: Profile): number {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  const byChance = shared === 1 && one.size + other.size > 4;
  return shared === 0 || byChance ? 0 : shared / Math.sqrt(one.size * other.size);
}

function relationOnOneTopic(one: Profile, other: Profile): Relation {
  const sameStance = one.negations === other.negations && one.rejected.join() === other.rejected.join();
  const changed = one.values.filter(({ amount }, index) => amount !== other.values[index]?.amount);
  if (one.values.length > 1 && one.values.some(({ owner }, index) => owner !== other.values[index]?.owner))
    return "related";
  if (one.alternative?.meaning !== other.alternative?.meaning)
    return changed.length === 0 && chooses(one) && chooses(other) && !swapsRoles(one, other)
      ? "contradiction"
      : "related";
  if (!sameStance) return changed.length === 0 && areOpposed(one, other) ? "contradiction" : "related";
  if (one.lenient !== other.lenient || swapsRoles(one, other)) return "related";
  if (changed.length === 0) return "rewording";
  // "Never use port 22" and "never use port 23" both hold. Of two bare numbers that both change, one may be a name.
  const excludesOthers = !one.lenient && (one.negations === 0 || one.rejected.length > 0 || isLimit(one));
  const measured = (values: Profile["values"]) => values.every(({ hasUnit }) => hasUnit);
  return excludesOthers && (changed.length === 1 || (measured(one.values) && measured(other.values)))
    ? "contradiction"
    : "related";
}

function chooses({ alternative, negations, lenient }: Profile): boolean {
  return alternative?.isChosen === true && negations === 0 && !lenient;
}

function isLimit({ words }: Profile): boolean {
  return words.has("above") || words.has("below") || words.has("exceed");
}

function areOpposed(one: Profile, other: Profile): boolean {
  if (one.lenient && other.lenient) return false;
  if (one.negations !== other.negations)
    return Math.abs(one.negations - other.negations) === 1 && !swapsRoles(one, other);
  const bothChoose = one.negations === 1 && one.rejected.length > 0 && other.rejected.length > 0;
  const rejectsOnly = (a: Profile, b: Profile) => a.rejected.some((word) => !b.rejected.includes(word));
  return bothChoose && rejectsOnly(one, other) && rejectsOnly(other, one) && tradePlaces(one, other);
}

/** "A over B" against "B over A", as opposed to two ways of cutting up one sentence. */
function tradePlaces(one: Profile, other: Profile): boolean {
  const rolesOfRejected = (rejecter: Profile, host: Profile) =>
    host.mentions.filter(({ meaning }) => rejecter.rejected.includes(meaning)).map(({ role }) => role);
  return [...rolesOfRejected(one, other), ...rolesOfRejected(other, one)].every(
    (role) => role === "" || role === "use",
  );
}

/** "The API calls the worker" has the words of "the worker calls the API". Moving a whole phrase swaps nothing. */
function swapsRoles(one: Profile, other: Profile): boolean {
  const here = one.mentions;
  const there = other.mentions;
  if (here.length === there.length && here.every(({ meaning }, index) => meaning === there[index]?.meaning))
    return here.some((from, index) => pointsElsewhere(from, there[index] as Mention));
  return pairsOf(one, other).some(({ from, to }) => pointsElsewhere(from, to)) || swapsPlaces(one, other);
}

function pairsOf({ mentions: here }: Profile, { mentions: there }: Profile) {
  const taken = new Set<number>();
  return here.flatMap((from) => {
    const at = there.findIndex((to, index) => to.meaning === from.meaning && !taken.has(index));
    taken.add(at);
    return at < 0 ? [] : [{ from, to: there[at] as Mention, at }];
  });
}

export function swapsPlaces(one: Profile, other: Profile): boolean {
  const [here, there, pairs] = [one.mentions, other.mentions, pairsOf(one, other)];
  if (pairs.length > MAX_REORDERED) return pairs.some(({ at }, index) => at < (pairs[index - 1]?.at ?? 0));
  const isRejected = ({ meaning }: Mention) => one.rejected.includes(meaning) && other.rejected.includes(meaning);
  return pairs.some((x, first) =>
    pairs.some((y, second) => {
      if (second <= first || y.at > x.at || x.from.scope !== y.from.scope) return false;
      if (isRejected(x.from) !== isRejected(y.from)) return false;
      if (x.from.role !== y.to.role || y.from.role !== x.to.role) return false;
      if (x.from.role !== y.from.role) return true;
      // "Test data" is not "data test", but the first word of a clause may be a verb: "call the API", "API calls".
      const areNouns = x.from.role !== "" || (!opensPhrase(here, first) && !opensPhrase(there, y.at));
      if (x.from.phrase === y.from.phrase && x.to.phrase === y.to.phrase && areNouns) return true;
      return pairs.slice(first + 1, second).some(({ at }) => at > y.at && at < x.at);
    }),
  );
}

function opensPhrase(mentions: Mention[], index: number): boolean {
  return mentions[index - 1]?.phrase !== mentions[index]?.phrase;
}

/** Prepositions that can stand for each other: "a test for the API" and "a test of the API". */
const alikeRoles = new Set(["for of", "for on", "for purpose", "as in", "in use", "as use"]);

/** A preposition may also be left out ("network calls", "calls on the network"), unless it names a destination. */
function areAlikeRoles(one: string, other: string): boolean {
  if (one === other) return true;
  if (one === "to" || other === "to") return false;
  return isBare(one) || isBare(other) || alikeRoles.has([one, other].sort().join(" "));
}

const isBare = (role: string) => role === "" || role === "has" || role === "have";

/** Most endings can stand for each other, but "sent to" is not "sent by", nor `users` `user`. */
function pointsElsewhere(one: Mention, other: Mention): boolean {
  if (one.code !== undefined && other.code !== undefined && one.code !== other.code) return true;
  if (one.spelling && other.spelling && areSpelledApart(one.spelling, other.spelling)) return true;
  return !areAlikeRoles(one.role, other.role);
}

/** `DEBUG` is not `debug`, nor `String` `string`. Endings may differ, so only the letters that both have are compared. */
function areSpelledApart(one: Spelling, other: Spelling): boolean {
  if (one.isNoun && other.isNoun && /ings?$/.test(one.letters) !== /ings?$/.test(other.letters)) return true;
  const start = one.opensSentence || other.opensSentence ? 1 : 0;
  const end = Math.min(one.letters.length, other.letters.length);
  const letters = one.letters.slice(start, end);
  const otherLetters = other.letters.slice(start, end);
  return letters !== otherLetters && letters.toLowerCase() === otherLetters.toLowerCase();
}

/** A statement's numbers, spelled as the key terms of cited code are. */
export function statedValues(text: string): string[] {
  return [...termsOfFact(text)].filter((term) => /^\d/.test(term));
}
