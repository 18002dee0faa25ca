// Compares rules from review comments: `compareStatements`, applied to each rule without its reason and its hedges.
import { compareStatements, type Relation } from "./compare.ts";
import { type Mention, readSentence } from "./sentence.ts";

/** Matches code and quotations too, in the first group, so that a replacement can leave them as they are. */
const outsideLiterals = (...choices: RegExp[]) =>
  new RegExp(`(\`[^\`]*\`|"[^"]*")|${choices.map(({ source }) => source).join("|")}`, "gi");

const reason = outsideLiterals(
  /,? (?:because|since|so that|so (?:they|it|we|you) can|as (?:it|they)|otherwise)\b.*/,
  /[,;.] (?:it|they|that way|doing so)\b.*/,
);
const exception = /\b(?:unless|except|only|but|if|when|until|exempt|exceptions?|fine|ok|okay|allowed)\b/i;
const hedge = outsideLiterals(
  /\b(?:usually|generally|typically|normally|(?:try|tend|aim|want) to|by convention|wher(?:ever|e) possible)\b,? ?/,
  // "Don't leave code commented out" forbids commented-out code.
  /(?<=(?:not|n't|never) )leave (?=(?:\w+ )?\w+ed\b)/,
);
/** These add nothing once a rule names a replacement: "use the shared client instead of calling fetch directly". */
const besideReplacement = outsideLiterals(/\bcall(?:ing)? /, / directly\b/, /(?<=\bthe )shared /);

function coreOf(rule: string): string {
  const core = rule
    .replaceAll("’", "'")
    // A reason that holds an exception limits the rule, and stays.
    .replace(reason, (found, literal) => (literal || exception.test(found) ? found : ""))
    .replace(hedge, "$1")
    .replace(/\bin alphabetical order\b/gi, "alphabetically");
  return readSentence(core).rejected.length > 0 ? core.replace(besideReplacement, "$1") : core;
}

function relationOf(a: string, b: string): Relation {
  return compareStatements({ text: a, globs: [] }, { text: b, globs: [] });
}

/** Whether two rules are the same rule. A yes can activate a fact unreviewed, so in doubt it is no. */
export function restates(a: string, b: string): boolean {
  const core = coreOf(a);
  return relationOf(core, coreOf(b)) === "rewording" && readSentence(core).mentions.length > 0;
}

/** Whether two rules seem to ask for opposite things. It can be wrong, so it is only a hint to a reviewer. */
export function opposes(a: string, b: string): boolean {
  const first = coreOf(a);
  const second = coreOf(b);
  const relation = relationOf(first, second);
  if (relation === "rewording" || relation === "contradiction") return relation === "contradiction";
  const one = readSentence(first).mentions;
  const other = readSentence(second).mentions;
  return rejectsRequest(one, other) || rejectsRequest(other, one);
}

/** Says where the rule holds: "in tests", "for logging". */
const isSetting = ({ role }: Mention) => role === "for" || role === "in";
const objectsOf = (words: Mention[], isNegated: boolean) =>
  words.filter((word) => word.isNegated === isNegated && !isSetting(word));
const indexIn = (words: Mention[], { meaning, scope }: Mention) =>
  words.findIndex((word) => word.meaning === meaning && word.scope === scope);
const includesAll = (words: Mention[], sought: Mention[]) => sought.every((word) => indexIn(words, word) >= 0);

/** Whether `other` asks for all that `one` rejects. */
function rejectsRequest(one: Mention[], other: Mention[]): boolean {
  const banned = objectsOf(one, true);
  const asked = objectsOf(other, false);
  // The order counts: "the core must never import plugins" allows "plugins must import the core".
  const positions = banned.map((word) => indexIn(asked, word));
  if (banned.length === 0 || positions.some((position, index) => position < (positions[index - 1] ?? 0))) return false;
  // A rule that is both for and against a thing limits it, and does not reject it.
  if (includesAll(objectsOf(one, false), banned) || includesAll(objectsOf(other, true), banned)) return false;
  // "Indent with tabs" asks for tabs. "Close tabs" does not, nor "use fake timers" for timers.
  const namesMeans = asked.some(({ role }) => role === "use");
  if (asked.some((word) => indexIn(one, word) < 0 && (word.role === "use" || !namesMeans))) return false;
  // "In tests" and "in production" never meet. A rule with no setting holds in all.
  return includesAll(other, one.filter(isSetting)) || includesAll(one, other.filter(isSetting));
}
