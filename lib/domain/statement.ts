import { sha256 } from "../base/keyring.ts";
import { normalize } from "../base/normalize.ts";

const filler = new Set(["a", "an", "the", "please", "kindly", "simply", "basically", "actually", "really"]);
const preamble = /^(?:(?:please )?(?:note|remember|keep in mind)(?: that |[:,] )|fyi[:,]? )/i;
/** A flag, a name in camel case, or a word with a symbol that prose does not use. */
const codeWord = /^\(?-|\p{Ll}\p{Lu}|[_/\\$%@=<>[\]{}]|.[.:(][\p{L})]/u;

/**
 * Equal for two statements with the same words in order and the same globs, apart from punctuation, filler and the case of
 * prose. Code keeps its case: `git branch -d` is not `git branch -D`.
 */
export function statementKey(text: string, globs: readonly string[]): string {
  let isInSpan = false;
  const tokens = tokensOf(text).map((token) => {
    const isCode = isInSpan || token.includes("`") || codeWord.test(withoutPunctuation(token));
    if (token.split("`").length % 2 === 0) isInSpan = !isInSpan;
    return isCode ? token : token.toLowerCase();
  });
  return hashWords(tokens, globs);
}

/** The same in any case. Tombstones and learned facts hold it, and hashes whose text is gone cannot be made anew. */
export function caselessKey(text: string, globs: readonly string[]): string {
  return hashWords(tokensOf(text.toLowerCase()), globs);
}

/**
 * Whether a repeat changes only the case of a word, as from "DEBUG" to "debug". A first letter does not count, nor does
 * a repeat that is all in one case.
 */
export function correctsCase(text: string, repeat: string): boolean {
  const words = (statement: string) => tokensOf(statement).map(withoutPunctuation).join(" ").slice(1);
  const [stored, repeated] = [words(text), words(repeat)];
  const hasBothCases = repeat !== repeat.toLowerCase() && repeat !== repeat.toUpperCase();
  return hasBothCases && stored !== repeated && stored.toLowerCase() === repeated.toLowerCase();
}

function tokensOf(text: string): string[] {
  return normalize(text, "NFC").replaceAll("’", "'").replace(/\s+/g, " ").trim().replace(preamble, "").split(" ");
}

function hashWords(tokens: string[], globs: readonly string[]): string {
  const words = tokens
    // A last "a" is a name ("plan A"), not an article.
    .filter((token, index) => index === tokens.length - 1 || !filler.has(token.replace(/,$/, "")))
    .map(withoutPunctuation)
    .filter((word, index, all) => word !== "" && !(word === "please" && index === all.length - 1));
  return sha256(JSON.stringify([words, [...new Set(globs)].sort()]));
}

/** Symbols that belong to code stay: `==` is not `===`, and `.env` is not `env`. */
function withoutPunctuation(token: string): string {
  if (/^[.,;–—]$/.test(token)) return "";
  const bare = /[\p{L}\p{N}`]/u.test(token) ? token.replace(/(?<![.,;:!?…。！？])[.,;:!?…。！？]+$/u, "") : token;
  return bare
    .replace(/^[`"“]+(?=.)/, "")
    .replace(/(?<=[^`"”]|^.)[`"”]+$/, "")
    .replace(/[，、；]/g, "");
}

const genericFileNames = new Set(["index", "main", "mod", "lib", "__init__", "page", "route"]);

/** The default subject of release 0.1.0, which stored facts still have. */
export function fileNameSubject(citedPath: string): string {
  const names = citedPath.split("/").map((segment) => segment.replace(/(?<=.)\..*$/s, "").toLowerCase());
  return clipped(names.findLast((candidate) => !genericFileNames.has(candidate)) || names.at(-1) || "");
}

/** A fact with no subject of its own is filed under the words in the name of the cited file, or else of a folder above. */
export function defaultSubject(citedPath: string | undefined): string {
  const names = (citedPath ?? "").split("/").map(wordsOfName).filter(Boolean);
  const isGeneric = (name: string) => genericFileNames.has(name) || genericFileNames.has(`__${name}__`);
  return clipped(names.findLast((name) => !isGeneric(name)) ?? names.at(-1) ?? "general");
}

const clipped = (name: string) => [...name].slice(0, 80).join("").trimEnd();

/** Tools put these into names to order them or keep them apart: a number, a version, a time, or a hash or id in hex. */
const isSerial = (word: string) =>
  /^v?\d+$|^\d+t\d+z?$/i.test(word) || (/^[\da-f]{4,}$/i.test(word) && /\d/.test(word));

/** `V2.1__AddOrders.up.sql` gives "add orders". A route's parameter, such as `[id]`, gives nothing. */
function wordsOfName(name: string): string {
  if (/^[[{$:]/.test(name)) return "";
  if (/^\.\p{L}/u.test(name)) return `.${name.split(".")[1]}`.toLowerCase();
  const stems = name.includes(".") ? name.split(".").slice(0, -1) : [name];
  const wordsOf = (stem: string) =>
    (stem.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])
      .filter((word) => !isSerial(word))
      .flatMap((word) => word.split(/\d{4,}|(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})/u))
      .filter((word, _, all) => word.length > (all.length > 1 ? 1 : 0))
      .join(" ");
  return (stems.map(wordsOf).find(Boolean) ?? "").toLowerCase();
}

/** Stands between the headings and lead-ins of a rule from a file, and before the rule itself. */
export const TRAIL_SEPARATOR = " › ";

export const withTrail = (trail: string[], text: string) => [...trail, text].join(TRAIL_SEPARATOR);

export function splitTrail(text: string): { trail: string; rule: string } {
  const end = text.lastIndexOf(TRAIL_SEPARATOR);
  return { trail: text.slice(0, Math.max(0, end)), rule: end < 0 ? text : text.slice(end + TRAIL_SEPARATOR.length) };
}

/** The lines to show of a fact. Breaks inside a paragraph become spaces, but code, lists and tables need theirs. */
export function linesOfFact(text: string): string[] {
  const hasStructure = /(?:^|\n|› )[ \t]{0,40}(?:```|~~~|\|)|\n[ \t]{0,40}(?:[-*+] |\d{1,9}[.)] | {4})/.test(text);
  return hasStructure ? text.split("\n").filter((line) => line.trim() !== "") : [text.replace(/\s+/g, " ")];
}
