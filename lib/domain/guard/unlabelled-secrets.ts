// Finds values that look like a key or a password but have no name beside them.

import { isRandom } from "./randomness.ts";
import type { SecretMatch, Threshold } from "./secret-match.ts";
import { isLabelled, isPolicyPassword, shapeOf } from "./secret-values.ts";

/** Words and names seldom switch between small letters, capitals and digits. */
function isMixedCaseKey(run: string): boolean {
  if (!/[a-z]/.test(run) || !/[A-Z]/.test(run)) return false;
  const switches = run.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  const inWords = run.match(/[a-z]{3,}/g)?.join("").length ?? 0;
  return switches >= 0.28 * run.length && (run.length >= 32 || inWords < 0.4 * run.length);
}

/** Forty hexadecimal digits by themselves are taken for a commit. */
function isOneCaseKey(run: string): boolean {
  return !/^[\da-f]{40}$/.test(run) && (run.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4;
}

const shapes: [kind: string, run: RegExp, isSecret: (run: string) => boolean][] = [
  ["a key or token", /[\w+/-]{20,}=*/g, isMixedCaseKey],
  ["a key or token", /[A-Za-z\d]{28,}/g, isOneCaseKey],
  ["a password", /[^\s"'`<>=:,;()[\]{}|\\/*]{8,}/g, isPolicyPassword],
];

export function findUnlabelled(text: string, threshold: Threshold): SecretMatch[] {
  return threshold === "likely" ? longKeysInSentences(text) : longKeysInSentences(text).concat(lookAlikes(text));
}

/** After a word, so not a quoted string or a line of encoded data, and longer than most ids. */
const longWord = /(?<=[\w:] `?|[?&][a-z]{1,12}=)[\w+/.-]{40,}=*/g;

function longKeysInSentences(text: string): SecretMatch[] {
  const matches: SecretMatch[] = [];
  for (const { 0: run, index } of text.matchAll(longWord)) {
    const word = run.replace(/\.$/, "");
    const isMixed = word.length <= 300 && /[a-z]/.test(word) && /[A-Z]/.test(word) && /\d/.test(word);
    // A path with an id in it is random only in part.
    const isKey = isMixed && isRandom(word.slice(0, 20)) && isRandom(word.slice(-20)) && shapeOf(word) === "random";
    if (isKey && !isLabelled(text, index) && !/^(?:pk|cs|sha\d+)[_-]|^eyJ|^Qm/.test(word))
      matches.push({ kind: "a key or token", start: index, end: index + word.length });
  }
  return matches;
}

/** Only `possible` secrets, since ids and checksums look the same. */
function lookAlikes(text: string): SecretMatch[] {
  return shapes.flatMap(([kind, pattern, isSecret]) =>
    [...text.matchAll(pattern)]
      .filter(([run]) => isSecret(run))
      .map(({ 0: run, index }) => ({ kind, start: index, end: index + run.length })),
  );
}
