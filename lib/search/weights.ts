import { hash } from "./hash.ts";
import { forEachTerm, type Term, termOf } from "./tokens.ts";
import { fields, genericWords, synonyms, tradeWords } from "./vocabulary.ts";

export const P = {
  k1: 1.2,
  b: 0.75,
  len: 16,
  lead: 0.3,
  leadN: 4,
  subject: 1.5,
  reason: 0.4,
  dpath: 0.5,
  qk: 1.5,
  path: 0.4,
  added: 1,
  removed: 0.5,
  context: 0.5,
  generic: 0.3,
  syn: 0.7,
  field: 0.4,
  fk: 2,
  idf: 1,
  code: 0.25,
  long: 8,
};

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
  /** How many words a fact must share with the task before the task counts as being about this repository. */
  wordsNeeded: number;
}

export const MAX_IMPACT = 127;

function groupsByMember(table: string[][], seed: number): Map<Term, Term[]> {
  const groups = new Map<Term, Term[]>();
  for (const group of table)
    for (const member of new Set(group.map(termOf)))
      groups.set(member, [...(groups.get(member) ?? []), hash(group.join(), seed)]);
  return groups;
}

const synonymsOf = groupsByMember(synonyms, 1);
const fieldsOf = groupsByMember(fields, 2);
const generic = new Set(genericWords.map(termOf));
const trade = new Set([...tradeWords.map(termOf), ...synonymsOf.keys(), ...fieldsOf.keys()]);
const NONE: Term[] = [];

function add(counts: Map<Term, number>, term: Term, count: number): void {
  counts.set(term, (counts.get(term) ?? 0) + count);
}

/** BM25's term weights, from 1 to MAX_IMPACT. Lengths are set against a constant, so no fact depends on another. */
export function impactsOf({ text, subject, reason, paths }: Described): Map<Term, number> {
  const counts = new Map<Term, number>();
  let length = 0;
  // A sentence names its topic first.
  forEachTerm(text, (term) => add(counts, term, 1 + P.lead / (1 + (length++ / P.leadN) ** 2)));
  forEachTerm(subject, (term) => add(counts, term, P.subject));
  forEachTerm(reason, (term) => {
    add(counts, term, P.reason);
    length += P.reason;
  });
  for (const path of paths) forEachTerm(path, (term) => generic.has(term) || add(counts, term, P.dpath / paths.length));
  const damping = P.k1 * (1 - P.b + (P.b * length) / P.len);
  // The groups that are added on the way are visited too, after all their members.
  for (const [term, count] of counts) {
    for (const group of synonymsOf.get(term) ?? NONE) add(counts, group, count);
    for (const field of fieldsOf.get(term) ?? NONE) add(counts, field, count);
    counts.set(term, Math.ceil((MAX_IMPACT * count) / (count + damping)));
  }
  return counts;
}

export function taskTermsOf(query: string, paths: readonly string[]): TaskTerms {
  const [counts, words] = [new Map<Term, number>(), new Set<Term>()];
  let technical = paths.length > 0;
  const read = (text: string, weight: number) =>
    forEachTerm(text, (term, shape) => {
      add(counts, term, shape === "character" ? weight / 8 : weight);
      if (shape !== "character" && !generic.has(term)) words.add(term);
      technical ||= shape !== "word" || trade.has(term);
    });
  if (/^(?:@@ |[+-].*\n[ +-])/m.test(query)) {
    for (const line of query.split("\n"))
      read(line, line[0] === "+" ? P.added : line[0] === "-" ? P.removed : P.context);
  } else read(query, 1);
  const segments = paths.map((path) => path.split("/"));
  read([...new Set(segments.map((names) => names.pop()))].join(" "), P.path);
  read([...new Set(segments.flat())].join(" "), P.code);

  const terms: TaskTerms["terms"] = new Map();
  const [synonymCounts, fieldCounts] = [new Map<Term, number>(), new Map<Term, number>()];
  const saturated = (count: number, k: number) => (count * (k + 1)) / (count + k);
  for (const [term, count] of counts) {
    const [weight, isWord] = [saturated(count, P.qk), words.has(term)];
    terms.set(term, { weight: isWord ? weight : weight * P.generic, evidence: isWord ? "word" : "none" });
    for (const group of synonymsOf.get(term) ?? NONE) add(synonymCounts, group, count);
    for (const field of fieldsOf.get(term) ?? NONE) add(fieldCounts, field, weight);
  }
  for (const [term, count] of synonymCounts)
    terms.set(term, { weight: P.syn * saturated(count, P.qk), evidence: "synonym" });
  for (const [term, count] of fieldCounts)
    terms.set(term, {
      weight: P.field * saturated(count, P.fk),
      evidence: words.size >= P.long && count >= 2 ? "synonym" : "none",
    });
  return { terms, wordsNeeded: technical || words.size < 2 || isKeywordList(query, words.size) ? 0 : 2 };
}

/** "Invoice rounding" asks for either word, where "what is the capital of France" is a question about both. */
function isKeywordList(query: string, words: number): boolean {
  return words === 2 && query.trim().split(/\s+/).length === 2;
}
