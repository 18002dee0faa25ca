import type { Intent } from "../domain/intent.ts";
import { splitTrail } from "../domain/statement.ts";
import { hash } from "./hash.ts";
import { forEachFit, intentTerms } from "./intent-terms.ts";
import { forEachTerm, type Term, termOf } from "./tokens.ts";
import { fields, genericInPaths, genericWords, synonyms, tradeWords } from "./vocabulary.ts";

export interface Described {
  text: string;
  subject: string;
  reason: string;
  paths: readonly string[];
}

/** How far sharing a term goes to show that a fact has to do with a task. */
export type Evidence = "none" | "synonym" | "word";

export interface TaskTerms {
  terms: Map<Term, { weight: number; evidence: Evidence }>;
  /** How many words some fact must share with the task for the task to count as being about this repository. */
  wordsNeeded: number;
  /** The words of a short task, any of which is enough by itself if few facts have it. */
  keywords: Term[];
}

export const MAX_IMPACT = 127;

const bm25 = { k1: 1.2, b: 0.8, usualLength: 16, k3: 2 };
const inFact = { opening: 1.3, text: 1, trail: 0.4, subject: 1.5, reason: 0.4, paths: 0.5 };
const inTask = { text: 1, unadded: 0.5, fileName: 0.5, folder: 0.15, character: 0.125 };
const ofTerm = { generic: 0.3, synonym: 0.7, field: 0.4 };
/** A sentence names its topic in about this many terms. */
const OPENING_TERMS = 4;
const NAMES_PER_PATH = 8;
const MAX_PATH_TEXT = 16_000;
const MAX_KEYWORDS = 4;
const quizQuestion =
  /^(?:(?:what|which|who|where|when)(?:['’]s| is| are| was| were) the (?:\w+ ){1,2}(?:of|in) |who )/i;
const openingVerb = /^(?:please |(?:can|could) you |how (?:do I|to) )*(\w+) (?:an?|the|my|me|some) /i;
const diffLines = /^(?:@@ |[+-].*\n[ +-])/m;

function groupsByMember(table: string[][], seed: number): Map<Term, Term[]> {
  const groups = new Map<Term, Term[]>();
  for (const group of table)
    for (const member of new Set(group.map(termOf)))
      groups.set(member, [...(groups.get(member) ?? []), hash(group.join(), seed)]);
  return groups;
}

export const synonymsOf = groupsByMember(synonyms, 1);
const fieldsOf = groupsByMember(fields, 2);
const groupsOf = new Map(synonymsOf);
for (const [term, groups] of fieldsOf) groupsOf.set(term, [...(synonymsOf.get(term) ?? []), ...groups]);
export const generic = new Set(genericWords.map(termOf));
const pathFiller = new Set([...generic, ...genericInPaths.map(termOf)]);
const trade = new Set([...tradeWords.map(termOf), ...groupsOf.keys()]);

function add(counts: Map<Term, number>, term: Term, count: number): void {
  counts.set(term, (counts.get(term) ?? 0) + count);
}

/** BM25's term weights, from 1 to MAX_IMPACT. Lengths are set against a constant, so no fact depends on another. */
export function forEachImpact(fact: Described, visit: (term: Term, impact: number) => void): void {
  const counts = new Map<Term, number>();
  let length = 0;
  const count = (term: Term, weight: number) => {
    add(counts, term, weight);
    const groups = groupsOf.get(term);
    if (groups) for (const group of groups) add(counts, group, weight);
  };
  const { trail, rule } = splitTrail(fact.text);
  forEachTerm(rule, (term) => count(term, length++ < OPENING_TERMS ? inFact.opening : inFact.text));
  // Many rules share a trail, and its headings often repeat a word.
  const inTrail = new Set<Term>();
  forEachTerm(trail, (term) => inTrail.add(term));
  for (const term of inTrail) count(term, inFact.trail);
  // Facts with no subject are filed under "general", which has the stem of "generate" and "generic".
  if (fact.subject !== "general") forEachTerm(fact.subject, (term) => count(term, inFact.subject));
  // A reason or a path only hints at the topic: its synonyms would lengthen the longest lists, and add little.
  forEachTerm(fact.reason, (term) => {
    add(counts, term, inFact.reason);
    length += inFact.reason;
  });
  for (const path of fact.paths)
    forEachTerm(path, (term) => pathFiller.has(term) || add(counts, term, inFact.paths / fact.paths.length));
  forEachFit(fact.text, (term) => add(counts, term, inFact.text));
  const damping = bm25.k1 * (1 - bm25.b + (bm25.b * length) / bm25.usualLength);
  counts.forEach((total, term) => {
    visit(term, Math.ceil((MAX_IMPACT * total) / (total + damping)));
  });
}

export function taskTermsOf(query: string, paths: readonly string[], intents: Intent[] = []): TaskTerms {
  const counts = new Map<Term, number>();
  const words = new Set<Term>();
  let isWork = paths.length > 0;
  const read = (text: string, weight: number, filler = generic) =>
    forEachTerm(text, (term, shape) => {
      add(counts, term, shape === "character" ? weight * inTask.character : weight);
      if (shape !== "character" && !filler.has(term)) words.add(term);
      isWork ||= shape !== "word" || trade.has(term);
    });
  if (!diffLines.test(query)) read(query, inTask.text);
  else for (const line of query.split("\n")) read(line, line.startsWith("+") ? inTask.text : inTask.unadded);
  const segments = paths.map((path) => path.split("/").slice(-NAMES_PER_PATH));
  const once = (names: unknown[]) => [...new Set(names)].join(" ").slice(0, MAX_PATH_TEXT);
  read(once(segments.map((names) => names.pop())), inTask.fileName, pathFiller);
  read(once(segments.flat()), inTask.folder, pathFiller);

  // "Invoice rounding" asks for either word, where "what is the capital of France" is a question about both.
  const isKeywords = words.size < 2 || (words.size === 2 && query.trim().split(/\s+/).length === 2);
  const wordsNeeded = isWork || isKeywords ? 0 : 2;
  const keywords = wordsNeeded > 0 && words.size <= MAX_KEYWORDS ? keywordsOf(query.trim(), words) : [];
  const terms = weighted(counts, words);
  for (const { term, ...weighing } of intentTerms(intents)) terms.set(term, weighing);
  return { terms, wordsNeeded, keywords };
}

/** "Bake a cake" is about cake, and not about what is baked into an image. */
function keywordsOf(query: string, words: Set<Term>): Term[] {
  if (quizQuestion.test(query)) return [];
  const verb = openingVerb.exec(query)?.[1];
  return [...words].filter((term) => verb === undefined || term !== termOf(verb));
}

/** A statement's own words and their synonyms, without the fields that they belong to. */
export function statementTermsOf(text: string): TaskTerms {
  const { terms } = taskTermsOf(text, []);
  for (const [term, { evidence }] of terms) if (evidence === "none") terms.delete(term);
  return { terms, wordsNeeded: 0, keywords: [] };
}

function weighted(counts: Map<Term, number>, words: Set<Term>): TaskTerms["terms"] {
  const terms: TaskTerms["terms"] = new Map();
  const synonymCounts = new Map<Term, number>();
  const fieldCounts = new Map<Term, number>();
  const saturated = (count: number) => (count * (bm25.k3 + 1)) / (count + bm25.k3);
  for (const [term, count] of counts) {
    const weight = saturated(count);
    if (!words.has(term)) {
      terms.set(term, { weight: weight * ofTerm.generic, evidence: "none" });
      continue;
    }
    terms.set(term, { weight, evidence: "word" });
    for (const group of synonymsOf.get(term) ?? []) add(synonymCounts, group, count);
    for (const field of fieldsOf.get(term) ?? []) add(fieldCounts, field, weight);
  }
  for (const [term, count] of synonymCounts)
    terms.set(term, { weight: ofTerm.synonym * saturated(count), evidence: "synonym" });
  for (const [term, count] of fieldCounts)
    terms.set(term, { weight: ofTerm.field * saturated(count), evidence: "none" });
  return terms;
}
