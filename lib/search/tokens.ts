import { stemmer } from "stemmer";
import { normalize } from "../base/normalize.ts";
import {
  americanSpelling,
  characterPairs,
  isUnsegmented,
  needsDictionary,
  segmentWords,
  splitIdentifier,
  splitWords,
} from "../text/words.ts";
import { hash } from "./hash.ts";
import { stopWords } from "./vocabulary.ts";

/** The hash of a stem. */
export type Term = number;

/** A `name` is a whole identifier, besides the words in it; `foreign` is any script but Latin. */
export type Shape = "word" | "name" | "foreign" | "character";
type Visit = (term: Term, shape: Shape) => void;

const STOP = 0;
const MAX_WORD = 64;
const MAX_CACHED = 50_000;
const stops = new Set(stopWords);
const termByWord = new Map<number, Term>();

const wordRun = /[\w\x80-\uffff]+/g;
const plainWord = /^[A-Za-z][a-z]*$/;
const asciiName = /^\w+$/;
/** Where the index splits an identifier further: before digits ("utf8"), and at the plural of an acronym ("URLs"). */
const suffix = /(?<=\p{Lu}{2})s(?!\p{Ll})|(?<=\p{L})(?=\d)/gu;
/** Particles and endings, which join the words of Chinese and Japanese. */
const particles = /[的了是在和与吗呢把被请\p{sc=Hiragana}]+/u;
const russianEnding =
  /(?<=...)(?:(?:ир)?(?:ова|ева|у)(?:ть|ет|ют|ем|й|йте)|[аяие](?:ть|ет|ют|ем|йте|й|л[аио]?)|ите|ит|[ая]ми|[оеы]го|[ое]му|[ыи]ми|и(?:ями|ях|ям|ей|[яиюе])|[ыио][ейхм]|[ая][яхм]|[ое]в|[ую]ю|е[ейм]|[аеиоуыьюяй])(?:ся|сь)?$/;

/** Only on Latin letters: in other scripts a mark makes another letter, as in й and が. */
const accents = /(?<=[a-z])[\u0300-\u036f]+/g;

function stemOf(accented: string): string {
  const word = asciiName.test(accented) ? accented : normalize(normalize(accented, "NFD").replace(accents, ""), "NFC");
  // The stemmer makes it "set", a verb that any task may have.
  if (word === "setting" || word === "settings") return "setting";
  if (/^[a-z]+$/.test(word)) return stemmer(americanSpelling(word));
  return /[а-яё]/.test(word) ? word.replaceAll("ё", "е").replace(russianEnding, "") : word;
}

export function termOf(written: string): Term {
  const key = hash(written);
  let term = termByWord.get(key);
  if (term === undefined) {
    const word = written.slice(0, MAX_WORD).toLowerCase();
    term = word.length < 2 || stops.has(word) ? STOP : hash(stemOf(word));
    if (termByWord.size >= MAX_CACHED) termByWord.clear();
    termByWord.set(key, term);
  }
  return term;
}

function visitWord(word: string, shape: Shape, visit: Visit): void {
  const term = termOf(word);
  if (term !== STOP) visit(term, shape);
}

/** With no spaces to go by, pairs of characters stand in for words. */
function visitUnspaced(run: string, visit: Visit): void {
  const pieces = run.split(particles).filter((piece) => piece !== "");
  for (const piece of pieces.length > 0 || run.length < 3 ? pieces : [run]) {
    // A word can be one character, such as 锁, or 큐 before its particle.
    for (const character of piece) visit(hash(character), run.length === 1 ? "foreign" : "character");
    for (const pair of characterPairs(piece)) visitWord(pair, "foreign", visit);
  }
}

/** Identifiers, numbers, and words with letters beyond ASCII. */
function visitUnusual(run: string, visit: Visit): void {
  for (const token of asciiName.test(run) ? [run] : splitWords(normalize(run, "NFKC"))) {
    if (isUnsegmented(token)) visitUnspaced(token, visit);
    else if (needsDictionary.test(token)) for (const word of segmentWords(token)) visitWord(word, "foreign", visit);
    else {
      const parts = splitIdentifier(token.replace(suffix, "_"));
      if (parts.length > 1) visitWord(token.replaceAll("_", ""), "name", visit);
      for (const part of parts) visitWord(part, part.charCodeAt(0) > 0x36f ? "foreign" : "word", visit);
    }
  }
}

/** Visits the terms of a text in order, without its stop words. */
export function forEachTerm(text: string, visit: Visit): void {
  for (const run of text.match(wordRun) ?? []) {
    if (plainWord.test(run)) visitWord(run, "word", visit);
    else visitUnusual(run, visit);
  }
}
