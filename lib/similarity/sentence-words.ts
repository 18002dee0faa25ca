import { normalize } from "../base/normalize.ts";
import { bans, negators } from "../text/negation.ts";
import { americanSpelling, numberByWord, UNSPACED, wordList, wordTable } from "../text/words.ts";
import { withJapaneseNegationApart } from "./japanese-negation.ts";
import { withUsualSpelling } from "./spelling.ts";

/** What a word does in a sentence. Only `content` and `number` say what the sentence is about. */
export type Part = "content" | "number" | "unit" | keyof typeof closedClasses;

export interface Word {
  part: Part;
  /** The same for its inflections and synonyms. */
  meaning: string;
  ending?: "ed" | "s" | "ing";
  /** As written, if it was in backticks. */
  code?: string;
  /** Its letters as written, where their case may tell one name from another. */
  spelling?: Spelling;
}

export interface Spelling {
  letters: string;
  /** Its first letter would be a capital anyway. */
  opensSentence: boolean;
  /** It follows an article or is a plural, so its "-ing" is no mere inflection: a listing is not a list. */
  isNoun?: boolean;
}

const closedClasses = {
  filler: `a an the please kindly simply basically actually really we you our your us i it its they them this
    these those there here do does did all any every each ever instead also fyi strictly generally consistently
    properly anywhere everywhere go goes`,
  be: "is are be been being am",
  modal: "must should shall will ought ensure",
  duty: "always required require requires need needs needed mandatory necessary",
  leave: "may can could might allowed permitted okay ok fine acceptable",
  not: `${negators.join(" ")} nothing не нельзя никогда nicht niemals nunca 不`,
  ban: `${bans.join(" ")} forbid prohibit disallow ban запрещено`,
  rather: "rather_than without",
  prefer: "prefer prefers preferred preferable favor favour favored favoured choose",
  use: "use uses used using usage utilize utilise employ with via through",
  link: "in on at for to of by as has have",
  scope: "if unless except before after until while from because outside above below between over",
  which: "that which who",
  and: "and",
  comma: ", - ( ) : ， 、",
  stop: ". ; ! ? but – — 。 ； ！ ？",
};

const sameFunction = `in inside within into, on onto upon, if when whenever, except excluding,
  above more_than, below under less_than, because since, at during`;

/**
 * Abbreviations, other forms of one word, and a few verbs that no program tells apart. A wrong pair here hides a fact,
 * so verbs that can name two operations on one thing (write and add, delete and remove) are no synonyms.
 */
const synonyms = `run execute, call invoke, throw raise, change modify edit, big large,
  folder directory dir, repo repository, config configuration, doc documentation, dependency dep, database db,
  env environment, argument arg, parameter param, function func, max maximum, min minimum,
  prod production, dev development, app application,
  indent indentation, install installation, validate validation, deploy deployment, manual manually,
  typescript ts, javascript js, postgres postgresql, kubernetes k8s, info information, message msg,
  lint linter, expire expiry expiration, go golang, async asynchronous, money monetary,
  encrypt encryption, authenticate authentication, compile compilation, generate autogenerate, approve approval,
  typecheck typechecker`;

const irregular = `written write, wrote write, kept keep, built build, sent send, thrown throw, made make, shown show,
  caught catch, held hold, hidden hide, given give, taken take, run run, put put, read read, set set, done do`;

const units = `ms millisecond milliseconds msec, s sec secs second seconds 秒 секунд секунды, mins min minute minutes минут,
  h hr hrs hour hours, d day days, week weeks, month months, year years, byte bytes, kb kilobytes, mb megabytes,
  gb gigabytes, % percent, px pixels, times time, char chars character characters`;

const firstByMember = (groups: string[][]) =>
  new Map(groups.flatMap((group) => group.map((member) => [member, group[0] as string])));

const grammarWords = new Map<string, Word>();
for (const [part, list] of Object.entries(closedClasses))
  for (const meaning of wordList(list)) grammarWords.set(meaning, { part: part as Part, meaning });
for (const [word, first] of firstByMember(wordTable(sameFunction)))
  grammarWords.set(word, grammarWords.get(first) as Word);

const synonymOf = firstByMember(wordTable(synonyms).map((group) => group.map(uninflected)));
const verbOfParticiple = new Map(wordTable(irregular) as [string, string][]);
const unitOf = firstByMember(wordTable(units));

const phrases = new Map(
  Object.entries({
    rather_than: "instead of|rather than|in place of|as opposed to|in preference to",
    "; use": "in favor of|in favour of",
    except: "apart from|other than|with the exception of|except for",
    before: "prior to|ahead of",
    max: "at most|no more than|not more than|up to",
    min: "at least|no less than|no fewer than",
    more_than: "more than|greater than",
    less_than: "less than|fewer than",
    need: "have to|has to|need to|needs to|required to",
    must: "make sure that|make sure to|make sure|be sure to|ensure that|remember to|don't forget to|ought to",
    always: "at all times|in all cases",
    not: "can't|won't|no longer|refrain from|stay away from|steer clear of|under no circumstances",
    may: "allowed to|permitted to",
    "not need": "optional|needn't",
    "not enable": "disable|disables|turn off",
    "not enabled": "disabled|turned off",
    enable: "turn on",
    enabled: "turned on",
    use: "make use of|rely on|stick to|stick with|opt for",
    to: "in order to",
    manually: "by hand",
    "env variable": "env var|env vars|environment var|environment vars",
    mock: "mock out",
    mocked: "mocked out",
    generated: "auto-generated",
    typecheck: "type-check|type check|type-checks|type checks|type checker|type-checker|type checking|type-checking",
    typechecked: "type-checked|type checked",
    beside: "next to|alongside|adjacent to|side by side with",
    pr: "pull request|pull requests|prs",
    "": `note that|remember that|keep in mind that|keep in mind|as a rule|in general|in this repo|in this repository|in this project|in this codebase|in our codebase|in the codebase|at all`,
  }).flatMap(([meaning, list]) => list.split("|").map((phrase) => [phrase, meaning] as const)),
);
const phrase = new RegExp(
  String.raw`(?<![\w./\x60-])(?:${[...phrases.keys()].sort((a, b) => b.length - a.length).join("|")})(?![\w/\x60(-]|\.\w)|n't\b|'(?:s|re|ll)\b`,
  "gi",
);

const NUMBER = String.raw`(?:(?<![^\s(=])-)?(?:0x[\da-fA-F]+|\d+(?:_\d+|,\d{3}(?!\d))*(?:\.\d+)*)`;
const token = new RegExp(
  [
    "`[^`]+`",
    String.raw`${NUMBER}(?![\d_/:]|-\d|[a-zA-Z]+\d)`,
    String.raw`(?:(?<![^\s("'])(?:--?|[.@#$~/*]+))?[\w\u00c0-\u1fff\uac00-\ud7af]+(?:(?:[./:@*-]+)[\w\u00c0-\u1fff]+)*(?:\(\)|\[\]|[/*+#]+)?`,
    `不要|不能|不得|禁止|[${UNSPACED}]`,
    String.raw`[=!<>&|?+*/^~-]{2,}|[^\s"'“”‘\x60]`,
  ].join("|"),
  "gu",
);
const wholeNumber = new RegExp(`^v?${NUMBER}$`);
const plainWord = /^[A-Za-z][a-z]*$|^[A-Z]+s?$/;
const namingStyle = /^(?:camelCase|PascalCase|[sS]nake_case|[kK]ebab-case)$/;
const closedCompound = new RegExp(`^[fF]ilenames?$|${namingStyle.source}`);
const productName = /^(?:(?:Type|Java)Script|PostgreSQL)$/;
const articles = new Set<string | undefined>(["a", "an", "the"]);
/** Opens a sentence without saying anything. Elsewhere these words count: "log important errors". */
const preamble = /^(?:please )?(?:(?:note|remember|important)[:,] |just )/i;
const hyphenated = /^[A-Za-z][a-z]*(?:-[a-z]+)+$/;

/** Endings only: a full stemmer would take "general" for "generate". */
function uninflected(word: string): string {
  if (word.length < 4 || word === "https") return word;
  let end = word.length;
  if (word[end - 3] === "i" && word[end - 2] === "e" && (word[end - 1] === "s" || word[end - 1] === "d"))
    return `${word.slice(0, -3)}y`;
  if (word[end - 1] === "s" && !"sui".includes(word[end - 2] as string)) end--;
  if (end > 5 && word.startsWith("ing", end - 3)) end -= 3;
  else if (end > 4 && word.startsWith("ed", end - 2)) end -= 2;
  else if (end > 3 && word[end - 1] === "e") end--;
  if (end > 3 && word[end - 1] === word[end - 2] && word[end - 1] !== "s") end--;
  return word.slice(0, end);
}

export function meaningOf(word: string): string {
  const stem = uninflected(verbOfParticiple.get(word) ?? americanSpelling(word));
  return synonymOf.get(stem) ?? stem;
}

export const meanings = (list: string) => new Set(wordList(list).map(meaningOf));

function numberOf(written: string): Word {
  const digits = written.replace(/^v|[_,]/g, "");
  // Python 3.10 is not Python 3.1.
  const exact = digits.length < 16 && !digits.includes(".") ? String(Number(digits)) : digits.toLowerCase();
  return { part: "number", meaning: exact };
}

function wordOf(written: string, previous: Word | undefined): Word {
  const lower = written.toLowerCase();
  const unit = previous?.part === "number" && unitOf.get(lower);
  if (unit) return { part: "unit", meaning: unit };
  // "Plan A" and "class I" are names.
  const isInitial = written.length === 1 && written !== lower && previous?.part === "content";
  const known = !isInitial && grammarWords.get(lower);
  if (known) return known;
  if (plainWord.test(written)) {
    const number = lower === "true" || lower === "false" ? lower : numberByWord.get(lower);
    if (number !== undefined) return { part: "number", meaning: `${number}` };
    const isParticiple = lower.endsWith("ed") || verbOfParticiple.has(lower);
    const ending = isParticiple ? "ed" : lower.endsWith("s") ? "s" : lower.endsWith("ing") ? "ing" : undefined;
    return { part: "content", meaning: meaningOf(lower), ending };
  }
  if (wholeNumber.test(written)) return numberOf(written);
  if (/^(?:不要|不能|不得|禁止)$/.test(written)) return { part: "not", meaning: "not" };
  if (productName.test(written)) return { part: "content", meaning: meaningOf(lower) };
  // `userId` is not `userID` and `-v` is not `-V`, but a sentence may start with either letter.
  return { part: "content", meaning: /^[a-z]+[A-Z]|^-/.test(written) ? written : lower };
}

/** In backticks even `any` and `for` are names. */
function quotedWord(code: string): Word {
  if (wholeNumber.test(code)) return numberOf(code);
  const { part, meaning } = wordOf(code, undefined);
  return part === "number" ? { part, meaning } : { part: "content", meaning: part === "content" ? meaning : code };
}

export function wordsOf(text: string): Word[] {
  const sentence = withUsualSpelling(withJapaneseNegationApart(normalize(text, "NFC").trim()))
    .replaceAll("’", "'")
    .replace(preamble, "")
    .replace(
      phrase,
      (found) => ` ${found.toLowerCase() === "n't" ? "not" : (phrases.get(found.toLowerCase()) ?? "")} `,
    );
  const isAllCapitals = !/\p{Ll}/u.test(text);
  const words: Word[] = [];
  for (const written of sentence.match(token) ?? []) {
    if (written[0] === "`") words.push(...codeWords(written.slice(1, -1)));
    else if (written === "-" && words.at(-1)?.part === "number") continue;
    else if (closedCompound.test(written)) words.push(...opened(written));
    else if (written.includes("-") && hyphenated.test(written)) words.push(...compound(written));
    else words.push(isAllCapitals ? wordOf(written, words.at(-1)) : spelledWord(written, words.at(-1)));
  }
  return words.map(asNameIfStranded);
}

function spelledWord(written: string, previous: Word | undefined): Word {
  const word = wordOf(written, previous);
  if (word.part !== "content" || productName.test(written)) return word;
  const isFirst = !previous || previous.part === "stop" || previous.meaning === ":";
  const opensSentence = isFirst && /^\p{L}\p{Ll}*$/u.test(written);
  const isNoun = articles.has(previous?.meaning) || word.ending === "s";
  return { ...word, spelling: { letters: written, opensSentence, isNoun } };
}

/** `npm test` is the same command without its backticks. */
function codeWords(span: string): Word[] {
  if (namingStyle.test(span)) return opened(span);
  return (/^[\w -]+$/.test(span) ? span.trim().split(/ +/) : [span]).map((code) => ({
    ...quotedWord(code),
    code,
    spelling: { letters: code, opensSentence: false },
  }));
}

function compound(written: string): Word[] {
  const parts = written.toLowerCase().split("-");
  const first = wordOf(parts[0] as string, undefined);
  const unit = unitOf.get(parts[1] as string);
  // "A five-second timeout", but not "a one-time password".
  if (first.part === "number" && unit && unit !== "times" && parts.length === 2)
    return [first, { part: "unit", meaning: unit }];
  return parts.map((part) => (numberByWord.has(part) ? wordOf(part, undefined) : quotedWord(part)));
}

/** Splits a compound, so that "filenames" matches "name files", and "camelCase" matches "camel case". */
function opened(written: string): Word[] {
  return [written.slice(0, written.search(/[_-]?(?:case|name)/i)), /case$/i.test(written) ? "case" : "name"].map(
    (part) => wordOf(part.toLowerCase(), undefined),
  );
}

const keywords = new Set(["any", "all", "this", "a", "each", "as", "for", "with", "require", "go", "on"]);
const leadsPhrase = new Set<Part | undefined>(["content", "number", "filler", "use"]);

/** A keyword with nothing after it is a name: "never use any", "written in Go". */
function asNameIfStranded(word: Word, index: number, words: Word[]): Word {
  if (word.part === "content" || !keywords.has(word.meaning)) return word;
  const previous = words[index - 1];
  const next = words[index + 1];
  const stranded =
    word.meaning === "go"
      ? previous?.part === "use" || previous?.part === "link" || previous?.part === "rather"
      : !leadsPhrase.has(next?.part) && next?.meaning !== "of";
  return stranded ? { part: "content", meaning: word.meaning } : word;
}
