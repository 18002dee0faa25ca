import { meanings, type Word } from "./sentence-words.ts";

const labelNouns = meanings(`number rule fact shard step item case issue ticket pr tenant phase stage tier
  section chapter rfc adr partition region zone team customer id status code error errno exit signal sqlstate`);
const beforeAmounts = meanings(`keep allow retry wait return run start limit indent target support pin expect send
  leave reserve allocate spawn max min only exactly default equal`);
/** Settings, and things that have versions. */
const valueNouns = meanings(`port version size length depth width count timeout level http tls node node.js
  python java jdk ruby php rust react vue angular typescript postgres mysql redis ubuntu django rails`);
const besideStatus = meanings("http https response error status code retry");
/** Verbs that are known for such without an ending. */
const outcomes = meanings("break broke fail crash hang cause leak work lack");
const verbParts = new Set(["be", "modal", "duty", "prefer", "leave"]);
/** Finding a subject takes quadratic time, and is guesswork in a longer clause. */
const MAX_WORDS = 60;
const httpStatus = /^[1-5]\d\d$/;

/** Marks the numbers that are status codes or part of the subject. It needs the clause in its written order. */
export function withNamesMarked(clause: Word[], earlier: Word[] = []): Word[] {
  if (clause.length > MAX_WORDS || !clause.some(({ part }) => part === "number")) return clause;
  let listsStatuses = earlier.some((_, index) => isStatus(earlier, index, false));
  return clause.map((word, index) => {
    if (word.part !== "number") return word;
    listsStatuses = isStatus(clause, index, listsStatuses);
    return listsStatuses || isInSubject(clause, index) ? { ...word, isName: true } : word;
  });
}

function isStatus(clause: Word[], index: number, continuesList: boolean): boolean {
  const previous = clause[index - 1];
  const word = clause[index];
  const next = clause[index + 1];
  if (!httpStatus.test(word?.meaning ?? "") || next?.part === "unit") return false;
  return continuesList || besideStatus.has(previous?.meaning ?? "") || besideStatus.has(next?.meaning ?? "");
}

/** "Upgrading to React 19 breaks the editor" says nothing of React 18. */
function isInSubject(clause: Word[], index: number): boolean {
  const first = clause[0] as Word;
  const previous = clause[index - 1];
  if (index === clause.length - 1 || first.part === "scope" || clause.slice(0, index).some(isVerb)) return false;
  const rest = clause.slice(index + 1);
  const relative = rest.findIndex(({ part }) => part === "which" || part === "and");
  const later = relative < 0 ? rest : rest.slice(0, relative);
  // "Node 20 is required" and "at most 3 retries are allowed" do rule out other numbers.
  const demands = later.some(({ part }) => part === "duty" || part === "use" || part === "prefer");
  if (later.some(({ part }) => part === "be" || part === "modal"))
    return !demands && !beforeAmounts.has(previous?.meaning ?? "");
  if (later.some(({ meaning }, at) => outcomes.has(meaning) && later[at - 1]?.meaning !== "to")) return true;
  const isInflected = (word: Word | undefined) => word?.ending === "s" || word?.ending === "ed";
  if (valueNouns.has(previous?.meaning ?? "") && (isInflected(later[0]) || later[0]?.part === "duty")) return true;
  const opensWithAction = (first.ending === "ing" || first.meaning === "using") && !isInflected(clause[1]);
  return opensWithAction && later.slice(0, -1).some(isInflected);
}

function isVerb({ part, meaning }: Word): boolean {
  return verbParts.has(part) || (part === "use" && meaning.startsWith("use"));
}

/** Whether the number at this place says which one is meant ("shard 12 uses…", "retry on 429"), and not how much. */
export function isLabel(clause: Word[], index: number, role: string): boolean {
  const previous = clause[index - 1];
  const next = clause[index + 1];
  if (clause[index]?.isName) return true;
  if (next?.part === "unit") return false;
  if (!previous) return next?.part === "content" && clause.length > 2;
  if (previous.part === "link") return previous.meaning === "on" || previous.meaning === "for";
  if (previous.part !== "content") return false;
  if (labelNouns.has(previous.meaning) || previous.meaning === "#") return true;
  if (next?.part === "be" || next?.part === "modal") return clause[index + 2]?.part !== "duty";
  if (beforeAmounts.has(previous.meaning)) return false;
  // "The pool holds 10 connections", but "widget 12 needs a review" and "use helper 2".
  const opensClause = clause.slice(0, index).every(({ part }) => part === "content" || part === "filler");
  if (valueNouns.has(previous.meaning)) return opensClause && index <= 2 && next?.ending === "s";
  const followsVerb = opensClause ? index > 1 && previous.ending === "s" : role === "";
  return !(followsVerb && next?.part === "content");
}
