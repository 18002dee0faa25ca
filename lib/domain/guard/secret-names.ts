import type { SecretMatch } from "./secret-match.ts";
import { type Shape, wordsOf } from "./secret-values.ts";

/** The kind of value that a name or a word suggests. */
export interface Meaning {
  /** A password is chosen by a person, and a key is generated. A key's id or a public key is `nothing`. */
  expects: "password" | "key" | "nothing";
  /** False for a word with innocent meanings too, as in a primary key or a parser's token. */
  isSure: boolean;
}

export interface SecretName extends Meaning {
  start: number;
  end: number;
}

const setOf = (words: string) => new Set(words.split(/\s+/));

const passwordWords = setOf("passphrase passcode pass pwd pw secret credential credentials creds identified mnemonic");
const passwordEnding =
  /(?:passw(?:or)?d|passwort|kennwort|wachtwoord|senha|contrase|(?:require|store|key|bind|pg|db|root|admin)(?:pass|pwd?)|^passe)$/;
const keyEnding = /(?:api|access|secret|private|auth|app|master)(?:key|token|secret|auth)$/;
const loginWords = setOf("login logins pin passwords");
const vagueWords = setOf(
  "token tokens key keys secrets auth authorization authenticate authenticator bearer signature sig seed sessionid dsn hmac pepper pat psk licence license admin",
);
const qualified =
  /(?:api|access|private|signing|encryption|master|auth|refresh|bot|licen[cs]e|client|session|account|subscription) (?:key|token)/;

/** Before "key" or "token", these words mean that it is not a secret. */
const publicQualifiers = setOf(
  `public pub publishable site host gpg pgp primary foreign partition sort cache idempotency dedupe object row lookup
  translation issue page pagination continuation design cancellation`,
);
/** After the secret's name, these words mean that the value is metadata. */
const attributes = setOf(
  `id ids name names ref arn url uri path file dir hash hashed digest checksum fingerprint thumbprint type kind version
  prefix pattern regex format field header label length size policy algorithm provider manager store address`,
);

const stem =
  /pass|pw|secret|cred|identified|mnemonic|token|key|auth|bearer|log ?in|sign in|sig|seed|sessionid|dsn|hmac|pepper|psk|licen[cs]e|\badmin(?=:| ?\/)|(?:access|recovery|backup|unlock) code|\bp(?:in|at)\b|kennwort|wachtwoord|senha|contrase|парол[ьяе]|密[码碼钥]|パスワード|비밀번호/gi;

/** How far a name is read on each side of its stem. */
const NAME_REACH = 48;

function meaningOf(name: string, previous: string): Meaning | undefined {
  if (name.charCodeAt(0) >= 128) return { expects: "password", isSure: true };
  if (name === "code" && previous) return { expects: "password", isSure: true };
  if (name === "in" && /^(?:log|sign)$/.test(previous)) return { expects: "password", isSure: false };
  // As a verb, it takes a version or a commit.
  if (/^[Pp]in$/.test(name) && !/^(?:the|my|our)$/.test(previous)) return undefined;
  const words = wordsOf(name);
  const isPassword = (word: string) => passwordWords.has(word) || passwordEnding.test(word);
  const isKey = (word: string) => keyEnding.test(word) || vagueWords.has(word);
  const last = words.findLastIndex((word) => isPassword(word) || isKey(word) || loginWords.has(word));
  if (last < 0) return undefined;
  const isSure =
    name === "PIN" ||
    words.some((word) => isPassword(word) || keyEnding.test(word)) ||
    qualified.test([previous, ...words].join(" ")) ||
    (!/[a-z]/.test(name) && /_(?:KEY|TOKEN)(?:_|$)/.test(name));
  const isAbout = words.slice(last + 1).some((word) => attributes.has(word));
  const isPublic = /^(?:key|token)s?$/.test(words[last] as string) && publicQualifiers.has(words[last - 1] ?? previous);
  if (isAbout || isPublic || words[last - 1] === "existing") return { expects: "nothing", isSure };
  // By itself "pass" is mostly a verb, and any name with a digit may follow it.
  return { expects: isKey(words[last] as string) || /^[Pp]ass$/.test(name) ? "key" : "password", isSure };
}

const isNameCharacter = (code: number) =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95 || code === 45;

function nameStart(text: string, from: number, limit: number): number {
  let start = from;
  while (start > limit && from - start < NAME_REACH && isNameCharacter(text.charCodeAt(start - 1))) start--;
  return start;
}

/** Finds every word or identifier that names a secret, in order. */
export function findSecretNames(text: string): SecretName[] {
  const names: SecretName[] = [];
  const meanings = new Map<string, Meaning | null>();
  let previousEnd = 0;
  stem.lastIndex = 0;
  while (stem.test(text)) {
    let end = stem.lastIndex;
    const isAscii = text.charCodeAt(end - 1) < 128;
    const start = isAscii ? nameStart(text, end, previousEnd) : end - 1;
    while (isAscii && end - stem.lastIndex < NAME_REACH && isNameCharacter(text.charCodeAt(end))) end++;
    // In a sentence, the qualifier is the word before.
    const from = text[start - 1] === " " ? nameStart(text, start - 1, previousEnd) : start;
    const phrase = text.slice(from, end);
    let meaning = meanings.get(phrase);
    if (meaning === undefined) {
      meaning = meaningOf(text.slice(start, end), text.slice(from, start).trim().toLowerCase()) ?? null;
      meanings.set(phrase, meaning);
    }
    if (meaning) names.push({ expects: meaning.expects, isSure: meaning.isSure, start, end });
    previousEnd = end;
    stem.lastIndex = end;
  }
  return names;
}

/** Whether a value that is clearly assigned to this name is a secret. */
export function fitsName({ expects, isSure }: Meaning, value: string, shape: Shape): boolean {
  if (expects === "nothing") return false;
  if (shape === "password") return true;
  if (shape === "random" || shape === "hex") return value.length >= (expects === "password" ? 8 : isSure ? 10 : 16);
  return (shape === "weakPassword" || shape === "passphrase") && expects === "password" && isSure;
}

export const matchOf = ({ expects }: Meaning, start: number, length: number): SecretMatch => ({
  kind: expects === "password" ? "a password" : "a key or token",
  start,
  end: start + length,
});
