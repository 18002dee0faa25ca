import { type Alternative, alternativeIn } from "./alternatives.ts";
import { type Spelling, type Word, wordsOf } from "./sentence-words.ts";
import { isDeadlineAt, isValueAt, withoutSetVerb } from "./values.ts";

/** A word that says what a sentence is about, and where it stands. */
export interface Mention {
  meaning: string;
  /** The preposition that governs it, "use" for a means, "purpose" for an infinitive, or "" for a subject, verb or object. */
  role: string;
  /** The condition, exception or direction that it is part of, or "". */
  scope: string;
  phrase: number;
  /** Its clause has a negation, or follows "instead of". */
  isNegated: boolean;
  code: string | undefined;
  spelling: Spelling | undefined;
}

export interface Value {
  amount: string;
  hasUnit: boolean;
  /** The words beside it, which tell one value of a sentence from another. */
  owner: string;
}

export interface Sentence {
  mentions: Mention[];
  values: Value[];
  negations: number;
  /** What it is against, if it is also for something: the spaces in "use tabs, not spaces". */
  rejected: string[];
  /** It allows or excuses, where others demand or forbid. */
  lenient: boolean;
  alternative?: Alternative;
}

const millisecondsIn: Record<string, number> = { ms: 1, s: 1e3, mins: 6e4, h: 36e5, d: 864e5, week: 6048e5 };
const startsAnew = new Set<string | undefined>(["not", "use", "prefer"]);
const universals = new Set(["all", "every", "each"]);
const auxiliaries = new Set(["be", "modal", "duty", "leave", "not", "filler"]);

/** Splits at punctuation, and before a contrast or a condition. */
function clausesOf(words: Word[]): Word[][] {
  const clauses: Word[][] = [[]];
  let prefers = false;
  for (let index = 0; index < words.length; index++) {
    const found = words[index] as Word;
    prefers ||= found.part === "prefer" || (index < 2 && found.meaning === "use");
    const isContrast = prefers && (found.meaning === "over" || (found.meaning === "to" && isPreferredTo(words, index)));
    const word: Word = isContrast && words[index + 1]?.part !== "number" ? { part: "rather", meaning: "over" } : found;
    const turns = word.part === "and" && startsAnew.has(words[index + 1]?.part);
    if (word.part === "comma" || word.part === "stop" || turns) clauses.push([]);
    else if (isDeadlineAt(words, index)) clauses.at(-1)?.push({ part: "link", meaning: "in" });
    else if (word.part === "rather" || word.part === "scope") clauses.push([word]);
    else clauses.at(-1)?.push(word);
  }
  return clauses.filter((clause) => clause.length > 0);
}

/** "Prefer tabs to spaces", but not "prefer to indent" or "prefer pnpm over npm to install". */
function isPreferredTo(words: Word[], index: number): boolean {
  const before = words.slice(0, index);
  const start = before.findLastIndex(({ part }) => part !== "content" && part !== "filler");
  const contrastFollows = words.some(({ part, meaning }) => part === "rather" || meaning === "over");
  return (
    before[start]?.part === "prefer" && !contrastFollows && (start < index - 1 || before[start - 1]?.part === "be")
  );
}

/** "Secrets must not be logged by workers" becomes "workers must not be logged secrets". */
function inActiveVoice(clause: Word[]): Word[] {
  const be = clause.findIndex(({ part }) => part === "be");
  if (be < 0 || clause[be - 1]?.part === "which") return clause;
  let start = be;
  let verb = be;
  while (auxiliaries.has(clause[verb]?.part ?? "")) verb++;
  while (start > 0 && auxiliaries.has(clause[start - 1]?.part ?? "")) start--;
  const word = clause[verb];
  if (!word || !(word.ending === "ed" || word.meaning === "used" || word.part === "prefer")) return clause;
  // In "port 80 is closed" the number must stay beside its verb, to be read as a name.
  if (clause[start - 1]?.part === "number" && word.part === "content") return clause;
  const opening = clause[0]?.part === "scope" ? 1 : 0;
  const rest = clause.slice(verb + 1);
  const by = rest.findIndex(({ meaning }, index) => meaning === "by" && rest[index + 1]?.meaning !== "default");
  const agent = by < 0 ? [] : rest.splice(by).slice(1);
  return [
    ...clause.slice(0, opening),
    ...agent,
    ...clause.slice(start, verb + 1),
    ...clause.slice(opening, start),
    ...rest,
  ];
}

function amountOf(number: string, unit: Word | undefined): string {
  if (unit?.part !== "unit") return number;
  const factor = millisecondsIn[unit.meaning];
  return factor && Number(number) >= 0 ? `${Number(number) * factor} ms` : `${number} ${unit.meaning}`;
}

interface Clause {
  mentions: Mention[];
  negations: number;
  /** It could stand alone, unlike "in tests" or "if it fails". */
  main: boolean;
}

function readClause(words: Word[], sentence: Sentence, alone: boolean): Clause {
  const first = words.find(({ part }) => part !== "filler");
  const clause: Clause = { mentions: [], negations: 0, main: first?.part !== "scope" && first?.part !== "link" };
  const isCondition = first?.part === "scope" && !["from", "between", "above", "below", "over"].includes(first.meaning);
  let scope = first?.part === "scope" ? first.meaning : "";
  let role = "";
  let phrase = (sentence.mentions.at(-1)?.phrase ?? 0) + 1;
  let permits = false;
  let excuses = false;
  let relative = false;
  let beside: { words: string[]; values: Value[] } = { words: [], values: [] };
  const mention = (meaning: string, code?: string, spelling?: Spelling) => {
    // "Only admins can delete" is not "admins can only delete".
    const previous = clause.mentions.at(-1);
    if (previous?.meaning === "only") previous.meaning = `only ${meaning}`;
    clause.mentions.push({ meaning, role, scope, phrase, isNegated: false, code, spelling });
    beside.words.push(meaning);
  };
  const assignValues = () => {
    for (const value of beside.values) value.owner = beside.words.toSorted().join(" ");
    beside = { words: [], values: [] };
  };
  if (first?.part === "rather" && first.meaning === "without") role = "use";

  for (let index = 0; index < words.length; index++) {
    const { part, meaning, code, spelling } = words[index] as Word;
    if (part === "content") mention(meaning, code, spelling);
    // "Don't log every request" allows what "don't log any request" forbids.
    else if (clause.negations > 0 && !scope && universals.has(meaning)) mention("all");
    else if (part === "number") {
      const amount = amountOf(meaning, words[index + 1]);
      // In "sessions expire after 7 days" the time is what is being said.
      const isDelay = scope === "after" && index === 1 && amount !== meaning;
      // In "retry on 429, 502" the second number is a name like the first.
      const continuesNames = index === 0 && sentence.mentions.at(-1)?.meaning.startsWith("#");
      if (
        (isCondition && !isDelay) ||
        continuesNames ||
        (first?.part === "link" && !alone) ||
        !isValueAt(words, index, role)
      )
        mention(`#${amount}`);
      else {
        const value = { amount, hasUnit: amount !== meaning, owner: "" };
        sentence.values.push(value);
        beside.values.push(value);
        if (scope) mention(scope);
      }
    } else if (part === "not" || part === "ban" || part === "rather") {
      // "Files that are not generated" picks out some files, and forbids nothing.
      if (isCondition || relative) mention("not");
      else clause.negations++;
    } else if (part === "use" || part === "prefer") role = "use";
    // In "use pnpm to install" and "to install, use pnpm", it names a purpose and not a destination.
    else if (part === "link")
      role = meaning === "to" && (role === "use" || clause.mentions.length === 0) ? "purpose" : meaning;
    else if (part === "which") relative = true;
    else if (part === "leave") permits = true;
    else if (part === "duty") excuses ||= clause.negations > 0;
    else if (part === "and") assignValues();
    else if ((part === "modal" || part === "be") && !isCondition) {
      role = "";
      scope = "";
    }
    if (part === "content" || part === "modal") relative = false;
    if (part !== "content" && part !== "filler") phrase++;
  }
  assignValues();
  if (first?.part === "scope" && clause.mentions.length === 0) mention(first.meaning);
  sentence.lenient ||= excuses || (permits && clause.negations === 0);
  for (const word of clause.mentions) word.isNegated = clause.negations > 0;
  sentence.mentions.push(...clause.mentions);
  return clause;
}

/** In "never install with npm; use pnpm" it is npm that is rejected, and not installing. */
function rejectedIn(clauses: Clause[]): string[] {
  const isFor = ({ main, negations, mentions }: Clause) => main && negations === 0 && mentions.length > 0;
  if (clauses.filter(({ negations }) => negations > 0).length < 2 && !clauses.some(isFor)) return [];
  const accepted = new Set(clauses.filter(isFor).flatMap(({ mentions }) => mentions.map(({ meaning }) => meaning)));
  const rejected = clauses.flatMap(({ negations, mentions }) => {
    if (negations === 0) return [];
    const own = mentions.filter(({ meaning }) => !accepted.has(meaning));
    const choices = [own.filter(({ role }) => role === "use"), own.filter(({ role }) => role === ""), own, mentions];
    return choices.find((choice) => choice.length > 0) ?? [];
  });
  return [...new Set(rejected.map(({ meaning }) => meaning))].sort();
}

/** A shallow reading of English. Whatever it does not understand counts as content, which keeps sentences apart. */
export function readSentence(text: string): Sentence {
  const sentence: Sentence = { mentions: [], values: [], negations: 0, rejected: [], lenient: false };
  const parts = clausesOf(wordsOf(text));
  const plain = parts.map((words) => withoutSetVerb(inActiveVoice(words)));
  const clauses = plain.map((words) => readClause(words, sentence, parts.length === 1));
  sentence.alternative = alternativeIn(plain);
  for (const { negations } of clauses) sentence.negations += negations;
  if (sentence.negations > 0) sentence.rejected = rejectedIn(clauses);
  if (sentence.values.length > 1) sentence.values.sort((a, b) => Number(a.owner > b.owner) - Number(a.owner < b.owner));
  return sentence;
}
