import { compareStatements } from "../../similarity/compare.ts";
import { type Mention, readSentence, type Sentence } from "../../similarity/sentence.ts";
import { meaningOf, meanings } from "../../similarity/sentence-words.ts";
import { withoutEcho, withSubjectAsSetting } from "./idle-words.ts";
import { exchangesRoles, isName, isPadding, isSame, isSetting, lackedBy, qualifiers, wordsOf } from "./mentions.ts";
import { type Stances, stancesOf } from "./stances.ts";

/** These only tie a rule to its means. In a prohibition they are the point: "never write to it". */
const linkingVerbs = meanings("write store keep make handle configure declare define list send represent");
/** What a named thing is for goes without saying: `httpClient` "for HTTP requests". */
const purposes = meanings("request call operation access output");

function wordsInNames(words: Mention[]): Set<string> {
  const parts = words.filter(isName).flatMap(({ meaning }) => meaning.match(/[A-Z]?[a-z]+/g) ?? []);
  return new Set(parts.map((part) => meaningOf(part.toLowerCase())));
}

/** Whether the words that only one side has are all idle. */
function agree(one: Mention[], other: Mention[], isIdle: (word: Mention) => boolean): boolean {
  const extras = [lackedBy(other, one), lackedBy(one, other)];
  return (
    (one.length === 0) === (other.length === 0) &&
    extras.flat().every((word) => !isName(word) && word.scope === "" && isIdle(word)) &&
    !extras.every((words) => words.some(({ meaning }) => qualifiers.has(meaning))) &&
    !exchangesRoles(one, other)
  );
}

/** In "use A for logs, not B" and "never use B for logs; use A", the one setting belongs to both sides. */
function withSettingOnBothSides(stances: Stances): Stances {
  const { favoured, rejected } = stances;
  const isChoice = [favoured, rejected].every((side) => side.some((word) => !isSetting(word)));
  if (!isChoice || (favoured.some(isSetting) && rejected.some(isSetting))) return stances;
  return {
    ...stances,
    favoured: [...favoured, ...rejected.filter(isSetting)],
    rejected: [...rejected, ...favoured.filter(isSetting)],
  };
}

function sameStances(one: Stances, other: Stances): boolean {
  const shared = wordsOf(one).filter((word) => wordsOf(other).some((own) => isSame(own, word)));
  const named = wordsInNames(shared);
  const isPurpose = ({ meaning, role }: Mention) =>
    role === "for" && named.size > 0 && (named.has(meaning) || purposes.has(meaning));
  const isIdle = (word: Mention) => isPadding(word) || isPurpose(word);
  const substance = shared.filter((word) => !isIdle(word));
  return (
    (substance.length > 1 || substance.some(isName)) &&
    agree(one.favoured, other.favoured, (word) => isIdle(word) || linkingVerbs.has(word.meaning)) &&
    agree(one.rejected, other.rejected, isIdle)
  );
}

function valuesOf({ values }: Sentence): string {
  return values.map(({ amount, owner }) => (values.length > 1 ? `${owner} ${amount}` : amount)).join();
}

function saySame(a: string, b: string): boolean {
  const one = stancesOf(a);
  const other = stancesOf(b);
  const first = readSentence(one.core);
  const second = readSentence(other.core);
  if (first.mentions.length === 0 || second.mentions.length === 0) return false;
  const relation = compareStatements({ text: one.core, globs: [] }, { text: other.core, globs: [] });
  if (relation === "rewording") return true;
  if (relation === "contradiction" || one.isUnclear || other.isUnclear) return false;
  if (first.lenient !== second.lenient || valuesOf(first) !== valuesOf(second)) return false;
  return sameStances(withSettingOnBothSides(one), withSettingOnBothSides(other));
}

/** Whether two worded rules state the same rule. A yes can activate a fact unreviewed, so in doubt it is no. */
export function restates(a: string, b: string): boolean {
  if (saySame(a, b)) return true;
  const one = withSubjectAsSetting(withoutEcho(a), b);
  const other = withSubjectAsSetting(withoutEcho(b), a);
  return (one !== a || other !== b) && saySame(one, other);
}
