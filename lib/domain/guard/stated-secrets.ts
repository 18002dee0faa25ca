// Finds secrets that are stated in prose.

import { isRandom } from "./randomness.ts";
import type { SecretMatch } from "./secret-match.ts";
import { fitsName, matchOf, type SecretName } from "./secret-names.ts";
import { isLabelled, isPolicyPassword, isScrambled, type Shape, shapeOf, trimPunctuation } from "./secret-values.ts";

/** How many characters after and before a name are searched for its value. */
const REACH = 100;
const REACH_BACK = 60;

const sentenceWord = /[^\s"'`\u0080-\uffff]{6,}/g;

/** As in "the password for staging is …", "use … as the token". */
export function findStated(text: string, names: SecretName[]): SecretMatch[] {
  const matches: SecretMatch[] = [];
  let next = 0;
  let nearest: SecretName | undefined;
  let password: SecretName | undefined;
  sentenceWord.lastIndex = 0;
  for (let found = names.length > 0 && sentenceWord.exec(text); found; found = sentenceWord.exec(text)) {
    for (let name = names[next]; name && name.end <= found.index; name = names[++next]) {
      nearest = name;
      if (name.expects === "password" && (name.isSure || !password || name.start - password.end > REACH))
        password = name;
    }
    const before = nearest && found.index - nearest.end <= REACH ? nearest : undefined;
    // A value may itself hold a word such as "secret".
    const following =
      (names[next]?.start ?? 0) < sentenceWord.lastIndex ? (names[next + 1] ?? names[next]) : names[next];
    if (!before && !following) break;
    const after = following && following.start - sentenceWord.lastIndex <= REACH_BACK ? following : undefined;
    const candidate = (before || after) && candidateIn(found[0], found.index);
    if (!candidate) continue;
    const announcers =
      before?.expects === "key" && password && candidate.start - password.end <= REACH ? [before, password] : [before];
    const name =
      announcers.find((each) => each && isGivenAfter(text, each, candidate)) ??
      (after && isGivenBefore(text, after, candidate) ? after : undefined);
    if (name) matches.push(matchOf(name, candidate.start, candidate.value.length));
  }
  return matches;
}

interface Candidate {
  value: string;
  start: number;
  shape: Shape;
  /** Follows a user's name, as in `admin/…`. */
  isPaired: boolean;
}

/** The value in a word of a sentence, unless it is plain text or code. */
function candidateIn(word: string, index: number): Candidate | undefined {
  if (!/\d|-[a-z]+-|[!@#$%^&*]./i.test(word) && (word.length < 10 || !isRandom(word))) return undefined;
  const opening = /^(?:\(|\*\*)?(?:base64:|[a-z][a-z_.-]{2,30}(?:@[a-z.-]{3,40})?[:/](?!\/))?/.exec(word)?.[0] ?? "";
  const value = trimPunctuation(word.slice(opening.length)).replace(/\*\*$/, "");
  if (
    value.length < 6 ||
    /[()[\]{}<>,;|\\]|=[^=]|^--|^-[a-z]/.test(value) ||
    (value.length < 40 && value.includes(":"))
  )
    return undefined;
  const shape = shapeOf(value);
  if (shape === "reference" || shape === "public" || shape === "name") return undefined;
  return { value, start: index + opening.length, shape, isPaired: /[:/]$/.test(opening) };
}

/** A value so distinctive that it only has to be in the same sentence as the name. */
function isUnmistakable({ value, shape }: Candidate): boolean {
  if (shape !== "random") return shape === "password" && (isPolicyPassword(value) || isScrambled(value));
  // An object's id, as in `cus_…`, is random too.
  if (/^[a-z]{2,8}_[A-Za-z\d]{14,27}$/.test(value)) return false;
  const isMixedCase = /[a-z]/.test(value) && /[A-Z]/.test(value);
  return isMixedCase ? value.length >= (/\d/.test(value) ? 12 : 20) : /^[A-Za-z\d]{16,}$/.test(value);
}

/** Linking words, such as the "is" of "the password … is". */
const links = new Set(
  "is was are be been to now still currently remains it's use with as ist est es é : - – — → -> / は 是 为".split(" "),
);
/** Directly before a value, these words mark it as a name or a location. */
const label =
  /^(?:named|called|user|username|host|tenant|build|release|branch|tag|pod|bucket|table|in|from|by|since|see|under|via|through)$/;
/** These words mark a value as something else even before a linking word, as in "the key's id is …". */
const subjectLabel =
  /^(?:commits?|sha-?\d*|hash|digest|checksum|fingerprint|thumbprint|u?u?id|kid|version|revision|request|trace|ticket|prefix|migration|named|called)$/;
/** What can follow the head of a noun phrase: a preposition, a clause or a participle. */
const afterHead =
  /^(?:for|of|on|in|at|from|between|that|which|we|i|you|they|has|had|will|should|must|can|got|set|here|value|string|s|[a-z]+ed)$/;
const endOfClause = /^["'`*]{0,2}(?:$|[\n.,;)]| (?:(?:for|on|and|in|at|as|from|since|until|but|so|if|when)\b|[(–—-]))/;

/** False across code or several lines. A sentence may wrap once, and a label may have its value below or in the next cell. */
function isProse(gap: string): boolean {
  if (/^\W{0,3}(?:\||\n)\W{0,3}$/.test(gap) && !/[,;(]/.test(gap)) return true;
  if (/[={|[]|;\S/.test(gap)) return false;
  return !gap.includes("\n") || /^[^:\n]*(?:[a-z]\r?\n[^:\n]*|:[\s`]*)$/.test(gap);
}

/** In "the trace of the login is …" the sentence is about something else. */
function isObjectOfPreposition(text: string, name: SecretName): boolean {
  return /(?<!value )\b(?:for|of) (?:the|an?) (?:[a-z]+ )?$/.test(text.slice(Math.max(0, name.start - 40), name.start));
}

function isGivenAfter(text: string, name: SecretName, candidate: Candidate): boolean {
  const { value, start, shape } = candidate;
  const isSpacedPair = text.startsWith(" / ", start - 3);
  const isPaired = candidate.isPaired || isSpacedPair;
  if (!fitsName({ expects: name.expects, isSure: name.isSure || isPaired }, value, shape)) return false;
  const gap = text.slice(name.end, start).toLowerCase();
  if (!isProse(gap)) return name.isSure && isUnmistakable(candidate) && !gap.includes("\n") && !isLabelled(text, start);
  const words: string[] = gap.match(/[a-z\dé]+(?:'s|-\d+)?|->|[:/–—→は是为-]/g) ?? [];
  const first = words[0] ?? "";
  const last = words.at(-1) ?? "";
  const isLinked = words.length === 0 || isPaired || links.has(last);
  if (label.test(last) || subjectLabel.test(words.findLast((word) => !links.has(word)) ?? "")) return false;
  if (links.has(last) && !name.isSure && !isPaired && isObjectOfPreposition(text, name)) return false;
  const isSameSentence = !/[.!?;]\s/.test(gap);
  if (isUnmistakable(candidate)) return isSameSentence || isLinked;

  // In "the password manager is …" the name only qualifies another noun.
  const isHead = words.length === 0 || links.has(first) || afterHead.test(first) || isSpacedPair;
  if (!isLinked || !isSameSentence) return false;
  if (shape !== "weakPassword" && shape !== "passphrase") return isHead || isPaired;

  // Words with digits or dashes are common, so they need a strong linking word, and must end the clause or directly
  // follow the name.
  const isFirmLink = (isPaired || !/^(?:with|use|as)$/.test(last)) && !/[,|]|^\W?\n/.test(gap.slice(-3));
  const endsClause = endOfClause.test(text.slice(start + value.length, start + value.length + 10));
  return isHead && isFirmLink && (endsClause || (shape === "weakPassword" && words.length <= 1));
}

const role = /^["'`]? \(?(?:as|is|are) (?:the|your|our|my|its|an?) (?:[\w'-]+ ){0,3}$|^["'`]? (?:as|for the|to) $/;

function isGivenBefore(text: string, name: SecretName, candidate: Candidate): boolean {
  const { value, start, shape } = candidate;
  if (shape === "passphrase" || !fitsName(name, value, shape)) return false;
  const gap = text.slice(start + value.length, name.start);
  const isPlain = name.isSure || name.expects === "password";
  if (isPlain && isUnmistakable(candidate) && /^["'`]? [\w |'-]*$/.test(gap)) return !isLabelled(text, start);
  const isHead = !/^(?:\.| (?!for|when|in|on|to|and|of|if|with|until))[a-z]/.test(text.slice(name.end, name.end + 8));
  return isHead && role.test(gap);
}

const technical = /^(?:sha|base|utf|oauth|argon|pbkdf|aes|rsa|ed|hs|rs|v)-?\d[\w.-]{0,8}$|\.[a-z]{1,4}$/i;

/** Finds any word that mixes letters and digits soon after a secret's name. */
export function findMixedWords(text: string, names: SecretName[]): SecretMatch[] {
  const matches: SecretMatch[] = [];
  let next = 0;
  let nearest: SecretName | undefined;
  let sureEnd = Number.NEGATIVE_INFINITY;
  for (const { 0: run, index } of names.length > 0 ? text.matchAll(/[^\s"'`<>=:,;()[\]{}|\\/]{6,}/g) : []) {
    for (let name = names[next]; name && name.end <= index; name = names[++next]) {
      nearest = name;
      if (name.isSure) sureEnd = name.end;
    }
    if (!nearest || index - nearest.end >= REACH || !/\d/.test(run) || !/[a-z]/i.test(run)) continue;
    const word = trimPunctuation(run);
    const shortest = index - sureEnd < REACH ? 6 : /\d{3}/.test(word) ? 8 : 12;
    if (word.length >= shortest && !technical.test(word)) matches.push(matchOf(nearest, index, word.length));
  }
  return matches;
}
