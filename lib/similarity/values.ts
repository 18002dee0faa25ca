// Tells a number that says how much ("a timeout of 5 seconds") from one that says which ("shard 12", "HTTP 429").
import { meanings, type Word } from "./sentence-words.ts";

/** How many words after a number are searched for the verb of which it is the subject. */
const LOOKAHEAD = 4;
const bounds = meanings("max min");
const deadlines = meanings("timeout expire");
const httpStatus = /^(?:[1-3]0|4[0-5]|5[01])\d$/;

/**
 * Statements that differ only in a value contradict, and recall then hides one. So a number is a name unless the words
 * beside it show a value. `role` is that of the number's phrase, as in `Mention`.
 */
export function isValueAt(clause: Word[], index: number, role: string): boolean {
  const previous = clause[index - 1];
  const hasUnit = clause[index + 1]?.part === "unit";
  const next = clause[index + (hasUnit ? 2 : 1)];
  if (previous && (previous.part === "be" || previous.part === "scope" || bounds.has(previous.meaning))) return true;
  // "Node 20 is required" rules out other numbers.
  if (next?.part === "be" && clause[index + 2]?.part === "duty") return true;
  if (precedesVerb(clause.slice(index + 1, index + 1 + LOOKAHEAD))) return false;
  if (hasUnit) return previous?.part !== "link" || next?.part !== "content";
  if (!next && (!previous || previous.meaning === "to" || previous.meaning === "of")) return true;
  if (!previous || httpStatus.test(clause[index]?.meaning ?? "")) return false;
  if (!next) return isChosenVersion(clause[index - 2], previous) || (role === "on" && previous.meaning === "port");
  // A count follows a verb and precedes a plural: "the pool holds 10 connections", "indent with 2 spaces".
  const followsVerb =
    previous.part === "content"
      ? previous.ending === "s" && role === "" && index > 1
      : previous.part === "use" || previous.part === "duty" || /^(?:has|have|at)$/.test(previous.meaning);
  return followsVerb && next.ending === "s";
}

/** The number is in the subject: "the 5 second timeout is too short", "a 10 MB file crashes the parser". */
function precedesVerb(following: Word[]): boolean {
  return following.some(
    ({ part, ending }, index) =>
      part === "be" || part === "modal" || (ending === "s" && following[index + 1]?.part === "filler"),
  );
}

/** "Use Node 20". After an acronym, as in "use RFC 3339", the number is part of a name. */
function isChosenVersion(verb: Word | undefined, product: Word): boolean {
  return /^uses?$/.test(verb?.meaning ?? "") && /\p{Ll}/u.test(product.spelling?.letters ?? "");
}

/** "Expires after 5 days" states a time, as "expires in 5 days" does, and no condition. */
export function isDeadlineAt(words: Word[], index: number): boolean {
  const isAfter = words[index]?.meaning === "after";
  return isAfter && deadlines.has(words[index - 1]?.meaning ?? "") && words[index + 2]?.part === "unit";
}

/** "Set the limit to 5" says what "the limit is 5" does, where "never set the limit" forbids an act. */
export function withoutSetVerb(clause: Word[]): Word[] {
  const to = clause.findLastIndex(({ meaning }, index) => meaning === "to" && clause[index + 1]?.part === "number");
  return clause.filter(({ meaning, code }, index) => index > to || meaning !== "set" || code !== undefined);
}
