import { defaultSubject, fileNameSubject } from "../domain/statement.ts";
import { withUsualSpelling } from "../similarity/spelling.ts";
import { forEachTerm, type Term } from "./tokens.ts";

export interface Headed {
  subject?: string;
  /** Cited files and folders. */
  paths?: readonly string[];
}

/** "Use 4 spaces" under Backend and "Use 2 spaces" under Frontend both hold. */
export function haveSeparateSubjects(a: Headed, b: Headed): boolean {
  const one = ownSubjectOf(a);
  const other = ownSubjectOf(b);
  if (!one || !other || one.toLowerCase() === other.toLowerCase()) return false;
  const words = wordsIn(one);
  return ![...wordsIn(other)].some((word) => words.has(word));
}

/** "" for a default subject, which says where a fact was seen and not what it is limited to. */
function ownSubjectOf({ subject = "", paths = [] }: Headed): string {
  const isFilledIn =
    subject.toLowerCase() === "general" ||
    paths.some((path) => defaultSubject(path) === subject || fileNameSubject(path) === subject);
  return isFilledIn ? "" : subject.trim();
}

function wordsIn(subject: string): Set<Term> {
  const words = new Set<Term>();
  // 前端 and 后端 share a character, as "front end" and "back end" share half a word.
  forEachTerm(withUsualSpelling(subject), (term, shape) => shape === "character" || words.add(term));
  return words;
}
