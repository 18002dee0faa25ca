import { meaningOf, meanings, type Word } from "./sentence-words.ts";

type Test = (clause: Word[], index: number) => boolean;

const isAmong = (word: Word | undefined, set: Set<string>) => word?.part === "content" && set.has(word.meaning);
const wordBefore = (clause: Word[], index: number) =>
  clause.findLast(({ part }, at) => at < index && part !== "filler");
const wordAfter = (clause: Word[], index: number) => clause.find(({ part }, at) => at > index && part !== "filler");

const MAX_WORDS = 40;
const FORMATS = "json yaml toml xml csv markdown";
const formats = meanings(FORMATS);
const languages = meanings(`${FORMATS} english typescript javascript python go rust java kotlin ruby`);
/** Running one of these is doing what it is named for. */
const tools = meanings("lint format formatter typecheck");
/** These say the same only where the clause names a place or a form: to save a draft is not to keep it. */
const placingVerbs = meanings("store keep save put place live belong locate reside");
const placing = meanings("store beside");
const endsNoun = meanings("store beside timeout");
const deadlines = meanings("timeout expire");
const qualities = meanings(`small short simple pure thin flat idempotent stateless private immutable reversible
  deterministic independent atomic focused`);
const [FORMAT, FORMATTER, STORE, LIMIT, MAX] = ["format", "formatter", "store", "limit", "max"].map(meaningOf);

const after = (hosts: string): Test => {
  const set = meanings(hosts);
  return (clause, index) => isAmong(clause[index - 1], set);
};
const afterFunction: Test = (clause, index) => /^[a-z]+\.[a-z]+$|\w\(\)$/i.test(clause[index - 1]?.meaning ?? "");
const beforeTimeout: Test = (clause, index) => clause[index + 1]?.meaning === "timeout";
const saysWhere: Test = (clause) => clause.some((word) => isAmong(word, placing));
const afterFormat: Test = (clause, index) =>
  (isAmong(clause[index - 1], formats) || clause[index - 2]?.meaning === "iso") && clause.slice(0, index).some(isMeans);
const isMeans = ({ part }: Word) => part === "link" || part === "use";
/** "Set the limit to 5" gives a value, where "never set the limit" forbids an act. */
const givesValue: Test = (clause, index) =>
  clause.some(({ meaning }, at) => at > index && meaning === "to" && clause[at + 1]?.part === "number");
const objectOfTool: Test = (clause, index) => {
  const verb = wordBefore(clause, index);
  return isAmong(verb, tools) && !afterNoun(clause, clause.indexOf(verb as Word));
};
const afterNoun: Test = (clause, index) => clause[index - 1]?.part === "content";
const all =
  (...tests: Test[]): Test =>
  (clause, index) =>
    tests.every((test) => test(clause, index));
/** The "file" of "test file names" is not light. */
const isHead: Test = (clause, index) => clause[index + 1]?.part !== "content" || isAmong(clause[index + 1], endsNoun);
const heads = (...tests: Test[]) => tests.map((test) => all(test, isHead));

const runsTool: Test = (clause, index) => !afterNoun(clause, index) && isAmong(wordAfter(clause, index), tools);
const writesInLanguage: Test = (clause) => {
  const last = clause.length - (clause.at(-1)?.meaning === FORMAT ? 2 : 1);
  return isAmong(clause[last], languages) && /^(?:in|as)$/.test(clause[last - 1]?.meaning ?? "");
};
const statesBytes: Test = (clause) => clause.some(({ part, meaning }) => part === "unit" && /^[kmg]b$/.test(meaning));
const keepsQuality: Test = (clause, index) => index < clause.length - 2 && isAmong(clause.at(-1), qualities);

/** Where each word adds nothing. None is light everywhere: "request values" are not requests, nor "error codes" errors. */
const lightWhere = new Map(
  Object.entries({
    amount: heads(after("money")),
    value: heads(after("money date timestamp timeout")),
    // A limit on test files is not one on tests, but their place is the same.
    file: heads(after("migration"), all(after("test source spec"), saysWhere)),
    code: heads(after("source backend frontend"), objectOfTool),
    branch: heads(after("main master")),
    folder: heads((clause, index) => /.\/|\/./.test(clause[index - 1]?.meaning ?? "")),
    request: [all(after("api http"), beforeTimeout)],
    call: [all(after("api http"), beforeTimeout), ...heads(afterFunction)],
    statement: heads(afterFunction),
    format: heads(afterFormat),
    size: [statesBytes],
    run: [runsTool],
    write: [writesInLanguage],
    keep: [keepsQuality],
    set: [givesValue],
  } satisfies Record<string, Test[]>).map(([word, tests]) => [meaningOf(word), tests]),
);

/** A clause, in the active voice, without the words that another writer would have left out. */
export function withoutLightWords(clause: Word[]): Word[] {
  // The tests look over the whole clause, and a long one is seldom reworded closely enough to match.
  if (clause.length > MAX_WORDS) return clause;
  const plain = clause.map((_, index) => plainWordAt(clause, index));
  const isLight = ({ part, meaning, code }: Word, index: number) =>
    part === "content" && code === undefined && lightWhere.get(meaning)?.some((test) => test(plain, index));
  return plain.filter((word, index) => !isLight(word, index));
}

const namesPlace = ({ part, meaning }: Word) => part === "use" || /^(?:in|on|as|besid)$/.test(meaning);

function plainWordAt(clause: Word[], index: number): Word {
  const word = clause[index] as Word;
  const as = (meaning: string | undefined): Word => ({ part: "content", meaning: meaning as string });
  if (word.code !== undefined) return word;
  if (word.meaning === FORMATTER && wordBefore(clause, index)?.meaning === "run") return as(FORMAT);
  if (word.meaning === LIMIT && clause.some(({ part }) => part === "unit")) return as(MAX);
  if (isAmong(word, placingVerbs) && wordBefore(clause, index)?.part !== "use" && clause.some(namesPlace))
    return as(STORE);
  const goes = word.part === "filler" && (word.meaning === "go" || word.meaning === "goes");
  return goes && /^(?:in|besid)$/.test(clause[index + 1]?.meaning ?? "") ? as(STORE) : word;
}

/** "Expires after 5 days" states a time, as "expires in 5 days" does, and no condition. */
export function isDeadlineAt(words: Word[], index: number): boolean {
  return words[index]?.meaning === "after" && isAmong(words[index - 1], deadlines) && words[index + 2]?.part === "unit";
}
