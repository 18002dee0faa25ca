import { compareStatements } from "../../search/compare.ts";
import { type Mention, readSentence, type Sentence } from "../../search/sentence.ts";
import { meaningOf, meanings } from "../../search/sentence-words.ts";
import { type Stances, stancesOf } from "./stances.ts";

/** One wording may have these and another lack them. But "raw SQL" is not "shared SQL". */
const qualifiers = meanings("shared common plain raw bare direct");
const padding = meanings("helper utility util wrapper code call around behind leave");
/** These only tie a rule to its means. In a prohibition they are the point: "never write to it". */
const linkingVerbs = meanings("write store make handle configure declare define list send represent");
/** What a named thing is for goes without saying: `httpClient` "for HTTP requests". */
const purposes = meanings("request call operation access output");

const isName = ({ code, meaning }: Mention) => code !== undefined || /[^a-z]/.test(meaning);
const isSetting = ({ role }: Mention) => role === "for" || role === "in";
const isSame = (one: Mention, other: Mention) => one.meaning === other.meaning && one.scope === other.scope;
const lackedBy = (host: Mention[], words: Mention[]) => words.filter((word) => !host.some((own) => isSame(own, word)));
const wordsOf = ({ favoured, rejected }: Stances) => [...favoured, ...rejected];

function wordsInNames(words: Mention[]): Set<string> {
  const parts = words.filter(isName).flatMap(({ meaning }) => meaning.match(/[A-Z]?[a-z]+/g) ?? []);
  return new Set(parts.map((part) => meaningOf(part.toLowerCase())));
}

/** `user` is not `users`, nor "sent to" "sent by". */
function pointsElsewhere(from: Mention, to: Mention): boolean {
  if (from.code !== undefined && to.code !== undefined && from.code !== to.code) return true;
  return from.role !== to.role && [from, to].some(({ role }) => role === "to" || role === "by");
}

/** "The API calls the worker" says something else with its nouns exchanged. */
function exchangesRoles(one: Mention[], other: Mention[]): boolean {
  const pairs = one.flatMap((from) => {
    const to = other.find((word) => isSame(from, word));
    return to ? [{ from, to, at: other.indexOf(to) }] : [];
  });
  return pairs.some(
    (x, index) =>
      pointsElsewhere(x.from, x.to) ||
      pairs.slice(index + 1).some((y) => {
        const tradeRoles = x.from.role === y.to.role && y.from.role === x.to.role;
        return tradeRoles && (x.from.role !== y.from.role || y.at < x.at);
      }),
  );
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
  const isPadding = (word: Mention) => padding.has(word.meaning) || qualifiers.has(word.meaning) || isPurpose(word);
  const substance = shared.filter((word) => !isPadding(word));
  return (
    (substance.length > 1 || substance.some(isName)) &&
    agree(one.favoured, other.favoured, (word) => isPadding(word) || linkingVerbs.has(word.meaning)) &&
    agree(one.rejected, other.rejected, isPadding)
  );
}

function valuesOf({ values }: Sentence): string {
  return values.map(({ amount, owner }) => (values.length > 1 ? `${owner} ${amount}` : amount)).join();
}

/** Whether two worded rules state the same rule. A yes can activate a fact unreviewed, so in doubt it is no. */
export function restates(a: string, b: string): boolean {
  const [one, other] = [stancesOf(a), stancesOf(b)];
  const [first, second] = [readSentence(one.core), readSentence(other.core)];
  if (first.mentions.length === 0 || second.mentions.length === 0) return false;
  const relation = compareStatements({ text: one.core, globs: [] }, { text: other.core, globs: [] });
  if (relation === "rewording") return true;
  if (relation === "contradiction" || one.isUnclear || other.isUnclear) return false;
  if (first.lenient !== second.lenient || valuesOf(first) !== valuesOf(second)) return false;
  return sameStances(withSettingOnBothSides(one), withSettingOnBothSides(other));
}
