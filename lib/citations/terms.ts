import type { Work } from "../base/work.ts";
import { characterPairs, functionWords, numberByWord, splitIdentifier, UNSPACED, wordList } from "../text/words.ts";

/** Words that a sentence and some code can share without being about the same thing. */
const commonWords = new Set([
  ...functionWords,
  ...wordList(`prefer avoid keep make see const let var function def fn func return returns import export exports class
    new public private protected static final void async await self`),
]);

const NUMBER = String.raw`0x[\da-f_]+|\d+(?:(?:\.\d+){2,40}|(?:_\d+|,\d{3}(?![\d,]{0,40}[\])]|[\d,]{41})){0,40}(?:\.\d+)?)`;
/** A literal such as "/api/v1/orders" is one term, besides its words: it is another route once a part is added. */
const ROUTE = String.raw`(?<![\w./:<*-])(?:/[\w-]{1,50}){1,20}`;
const unspaced = new RegExp(`[${UNSPACED}]`, "u");
const token = new RegExp(
  String.raw`${ROUTE}|${NUMBER}|[${UNSPACED}]{1,40}|(?=[\p{L}_$])(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_$]){1,200}`,
  "giu",
);

const TOKENS_PER_STEP = 1000;

/** Whole tokens, and the words inside identifiers, in lower case. */
export function termsOf(text: string): Set<string> {
  return new Set(text.match(token)?.flatMap(termsOfToken));
}

/** The same, for text of any length. */
export function* termsOfLines(lines: readonly string[]): Work<Set<string>> {
  const seen = new Set<string>();
  const terms = new Set<string>();
  let count = 0;
  for (const [match] of lines.join("\n").matchAll(token)) {
    if (count++ % TOKENS_PER_STEP === 0) yield;
    if (seen.has(match)) continue;
    seen.add(match);
    for (const term of termsOfToken(match)) terms.add(term);
  }
  return terms;
}

function termsOfToken(written: string): string[] {
  if (written.startsWith("/")) return [written.toLowerCase(), ...termsOf(written.replaceAll("/", " "))];
  if (/^\d/.test(written)) return [canonicalNumber(written)];
  if (unspaced.test(written)) return characterPairs(written);
  const words = [written, ...splitIdentifier(written)].map((word) => word.toLowerCase());
  return words.filter((word) => word.length > 1 && !commonWords.has(word)).map(stem);
}

/** A fact's own terms. The places that it mentions are citations, not part of what it says. */
export function termsOfFact(fact: string): Set<string> {
  const statement = statementOf(fact);
  // Code writes SHA-256 and UTF-8 without the hyphen.
  const joined = (statement.match(/\b[A-Z]{2,8}-\d{1,4}\b/g) ?? []).map((name) => name.replace("-", ""));
  return termsOf([statement, ...joined].join(" "));
}

/** "The limit is five" states a value; "these three files" and "one of them" only count what is being talked about. */
const spelledValue = new RegExp(
  String.raw`(?<!\b(?:these|those|the|all|both|other) )\b(?:(?!one\b)(?:${[...numberByWord.keys()].join("|")})|(?<=\b(?:is|to|of|most|least) )one(?! of))\b(?! (?:files|places|copies|modules|packages)\b)`,
  "gi",
);

/** What a fact says, with its numbers in digits and without the places and pull requests that it refers to. */
function statementOf(fact: string): string {
  return withoutPlaces(fact).replace(spelledValue, (word) => `${numberByWord.get(word.toLowerCase())}`);
}

export function withoutPlaces(fact: string): string {
  return fact.replace(/https?:\/\/\S{1,300}\/blob\/\S+|(?<!\S)\S+\.[A-Za-z]\w*(?::|#L)\d[\dL,-]*|(?<!\S)#\d+/g, " ");
}

/** The numbers and switches that a fact states. */
export function valuesOfFact(fact: string): string[] {
  const statement = statementOf(fact);
  return valuesOf(statement).filter((value) => /\d/.test(value) || statedSwitch.test(statement));
}

function stem(word: string): string {
  if (word === "enabled" || word === "disabled") return word.slice(0, -1);
  if (word.length > 4 && word.endsWith("ies")) return `${word.slice(0, -3)}y`;
  return word.length > 3 && /[^sui]s$/.test(word) && word !== "https" ? word.slice(0, -1) : word;
}

function canonicalNumber(written: string): string {
  const digits = written.replace(/[_,]/g, "");
  return digits.length < 16 && !Number.isNaN(Number(digits)) ? String(Number(digits)) : digits.toLowerCase();
}

const value = new RegExp(
  String.raw`(?<![\p{L}\p{N}_$.])(?:(?<![\w)\]] ?)-)?v?(?:${NUMBER})(?:\s*\*\s*(?:${NUMBER}))*|\b(?:true|false|yes|no|on|off)\b(?![(.-]\w|\()|\b(?:en|dis)able`,
  "giu",
);

/** The numbers and switches on a line. `5 * 1000` is one value, the same as `5000`. */
export function valuesOf(line: string): string[] {
  return (line.match(value) ?? []).map((match) => {
    if (!/\d/.test(match)) return /^(?:true|yes|on|enable)$/i.test(match) ? "on" : "off";
    const sign = match.startsWith("-") ? "-" : "";
    const factors = match
      .replace(/^-?v?/i, "")
      .split("*")
      .map((factor) => canonicalNumber(factor.trim()));
    return (
      sign + (factors.length === 1 ? factors[0] : factors.reduce((product, factor) => product * Number(factor), 1))
    );
  });
}

const statedSwitch =
  /\b(?:true|false|off|enabled?|disabled?)\b|\b(?:turn(?:s|ed)?|switch(?:es|ed)?) on\b|\bon(?:\s*(?:[.,;)]|$)| (?:by default|in|for|everywhere)\b)/i;

export function statesValue(fact: string): boolean {
  const statement = statementOf(fact);
  return /(?<![\p{L}\p{N}_$]|\p{L}-)v?\d/u.test(statement) || statedSwitch.test(statement);
}

/** A term in the fact's own spelling, since terms are in lower case and stemmed. */
export function asWritten(fact: string, term: string): string {
  return fact.match(token)?.find((word) => termsOfToken(word)[0] === term) ?? term;
}
