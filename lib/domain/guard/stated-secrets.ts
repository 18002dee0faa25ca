// Secrets that a sentence gives.

import { isRandom } from "./randomness.ts";
import type { SecretMatch } from "./secret-match.ts";
import { fitsName, matchOf, type SecretName } from "./secret-names.ts";
import { isPolicyPassword, type Shape, shapeOf, withoutClosing } from "./secret-values.ts";

/** How far after its name a value is looked for, and how far before. */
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
    const following = names[next];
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
  if (!/\d|-[a-z]+-|[!@#$%^&*]./i.test(word) && (word.length < 12 || !isRandom(word))) return undefined;
  const opening = /^(?:\(|\*\*)?(?:[a-z][a-z_.-]{2,30}(?:@[a-z.-]{3,40})?[:/](?!\/))?/.exec(word)?.[0] ?? "";
  const value = withoutClosing(word.slice(opening.length)).replace(/\*\*$/, "");
  if (value.length < 6 || /[()[\]{}<>,;|\\]|=[^=]|^-|:/.test(value)) return undefined;
  const shape = shapeOf(value);
  if (shape === "reference" || shape === "public" || shape === "name") return undefined;
  return { value, start: index + opening.length, shape, isPaired: /[:/]$/.test(opening) };
}

/** The words that end "the password … is". */
const links = new Set(
  "is was are be to now still currently remains it's use with as ist est es é : = - – — → -> / は 是 为".split(" "),
);
/** Says that what follows is no secret. */
const label =
  /^(?:commits?|sha\d*|hash|digest|checksum|fingerprint|thumbprint|u?u?id|kid|version|revision|tag|build|branch|release|request|trace|tenant|ticket|named|called|prefix|migration|user|username|host|pod|bucket|table|in|from|by|since|see|under|via|through)$/;

function isGivenAfter(text: string, name: SecretName, candidate: Candidate): boolean {
  const { value, start, shape, isPaired } = candidate;
  if (!fitsName({ expects: name.expects, isSure: name.isSure || isPaired }, value, shape)) return false;
  const gap = text.slice(name.end, start).toLowerCase();
  // Code and tables are no sentences. A line may wrap once, or end in a colon.
  if (
    /[={;|[]|^["'`]?,\s*["'`]?$/.test(gap) ||
    (gap.includes("\n") && !/^[^:\n]*(?:[a-z]\r?\n[^:\n]*|:[\s`]*)$/.test(gap))
  )
    return false;
  const words = gap.match(/[a-z\dé]+(?:'s)?|->|[:=/–—→は是为-]/g) ?? [];
  const isLinked = words.length === 0 || isPaired || links.has(words.at(-1) as string);
  const subject = words.findLast((word) => !links.has(word)) ?? "";
  if (label.test(subject) && !(isLinked && /^(?:user|host|tenant|build|release|in|bucket)$/.test(subject)))
    return false;
  const isSameSentence = !/[.!?]\s/.test(gap);
  const isUnmistakable =
    shape === "password" ? isPolicyPassword(value) : shape === "random" && value.length >= 16 && /\d/.test(value);
  if (isUnmistakable) return isSameSentence || isLinked;
  if (!isLinked || !isSameSentence) return false;
  if (shape === "random" || shape === "hex" || shape === "password") return true;
  // Words with digits or dashes are common, so they count only where the clause ends, or straight after the name.
  const endsClause = /^["'`*]{0,2}(?:$|[\n.,;)]| (?:for|on|and|in|until|but|if|when|[(–—-]))/.test(
    text.slice(start + value.length, start + value.length + 10),
  );
  const isWeakLink = /^(?:with|use|as)$/.test(words.at(-1) ?? "") && !isPaired;
  return !isWeakLink && (endsClause || (shape === "weakPassword" && words.length <= 1));
}

function isGivenBefore(text: string, name: SecretName, { value, start, shape }: Candidate): boolean {
  const gap = text.slice(start + value.length, name.start);
  const isRole = /^["'`]? \(?(?:as|is) (?:the|your|our|my|its|an?) (?:[\w'-]+ ){0,3}$|^["'`]? (?:as|for the|to) $/.test(
    gap,
  );
  const isHead = !/^ (?!for|when|in|on|to|and|of|if|with|until)[a-z]/.test(text.slice(name.end, name.end + 8));
  return isRole && isHead && shape !== "passphrase" && fitsName(name, value, shape);
}

const technical = /^(?:sha|base|utf|oauth|argon|pbkdf|aes|rsa|ed|hs|rs|v)-?\d[\w.-]{0,8}$|\.[a-z]{1,4}$/i;

/** Anything of letters and digits soon after a name. */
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
    const word = withoutClosing(run);
    const shortest = index - sureEnd < REACH ? 6 : /\d{3}/.test(word) ? 8 : 12;
    if (word.length >= shortest && !technical.test(word)) matches.push(matchOf(nearest, index, word.length));
  }
  return matches;
}
