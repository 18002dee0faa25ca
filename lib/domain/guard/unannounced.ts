// What looks like a key or a password with nothing to announce it. Ids and checksums look the same.

import type { SecretMatch } from "./secret-match.ts";
import { isPolicyPassword } from "./secret-values.ts";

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

export function findUnannounced(text: string): SecretMatch[] {
  return shapes.flatMap(([kind, pattern, isSecret]) =>
    [...text.matchAll(pattern)]
      .filter(([run]) => isSecret(run))
      .map(({ 0: run, index }) => ({ kind, start: index, end: index + run.length })),
  );
}
