import { SECRET_MASK } from "../citation.ts";
import { findAnnounced } from "./announced.ts";
import { redact } from "./redact.ts";

/** Each has what comes before a secret as its first group. */
const afterPrefix = [
  /(\bauthorization["']?:[ \t]*["']?(?:\w+ )?)[^\s"']{8,}/gi,
  /(\bcookie["']?:[ \t]*["']?)[\w.-]+=[^\n"']+/gi,
  /(\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =]["']?[^\s:]{1,100}:)\S+/g,
  /(\b(?:mysql\w*|mariadb|mongo\w*|sshpass|(?:docker|podman|az|helm registry) login)\b[^\n]{0,200}? -p ?)[^\s-]\S{3,}/g,
  /(\bredis-cli\b[^\n]{0,200}? -a |\bgh secret set\b[^\n]{0,200}? (?:-b|--body)[ =])\S+/g,
  /(\bauth=\(["'][^"'\n]{1,100}["'], ?["'])[^"'\n]+/g,
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code would join the word that follows it
const terminalCodes = /\x1B\[[\d;?]*[A-Za-z]/g;

/** Words and names seldom switch between small letters, capitals and digits. */
function looksRandom(run: string): boolean {
  if (!/[a-z]/.test(run) || !/[A-Z]/.test(run)) return false;
  const switches = run.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  const inWords = run.match(/[a-z]{3,}/g)?.join("").length ?? 0;
  return switches >= 0.28 * run.length && (run.length >= 32 || inWords < 0.4 * run.length);
}

/** Keys in one case. Forty hexadecimal digits by themselves are taken for a commit. */
function isPlainKey(run: string): boolean {
  return !/^[\da-f]{40}$/.test(run) && (run.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4;
}

/** What a password policy asks for: a capital, a small letter, a digit and a sign. */
function looksLikePassword(word: string): boolean {
  return (
    word.length >= 8 && [/[A-Z]/, /[a-z]/, /\d/, /[!$%^&*]|@(?![\w-]+\.)|#(?!L?\d)/].every((kind) => kind.test(word))
  );
}

function maskAnnounced(text: string): string {
  let [masked, position] = ["", 0];
  for (const { start, end } of findAnnounced(text).sort((a, b) => a.start - b.start)) {
    if (start >= position) masked += text.slice(position, start) + SECRET_MASK;
    position = Math.max(position, end);
  }
  return masked + text.slice(position);
}

/**
 * For text that nobody chose to store, where a word masked in error costs little. Beyond what the guard knows, it masks
 * what a word like "password" announces, and whatever looks like a key or a password. Every line stays where it was.
 */
export function maskWidely(text: string): string {
  const known = redact(text.replace(terminalCodes, ""));
  const maskIf = (isSecret: (run: string) => boolean) => (run: string) => (isSecret(run) ? SECRET_MASK : run);
  const shapeless = afterPrefix
    .reduce((rest, pattern) => rest.replace(pattern, `$1${SECRET_MASK}`), known)
    .replace(/[\w+/-]{20,}=*/g, maskIf(looksRandom))
    .replace(/[A-Za-z\d]{28,}/g, maskIf(isPlainKey));
  return maskAnnounced(shapeless).replace(/[^\s"'`<>=:,;()[\]{}|\\/*]+/g, maskIf(looksLikePassword));
}
