import { SECRET_MASK } from "../citation.ts";
import { redact } from "./redact.ts";

const SECRET_NAME =
  "(?:secret|token|passw(?:or)?d|passphrase|pwd|credentials?|[_.-]pass|[_.-]key|(?:api|access|private|secret|signing)key)s?";
const QUOTED = String.raw`"[^"\n]{4,}"|'[^'\n]{4,}'`;

/** Each has the words that announce a secret as its first group, and then the secret. */
const announced = [
  new RegExp(String.raw`(${SECRET_NAME}\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*)(?:${QUOTED}|[^\s=][^\s]{5,})`, "gi"),
  new RegExp(String.raw`(--[\w-]{0,30}(?:password|token|secret|key)[ \t]+)(?:${QUOTED}|[^\s-]\S{5,})`, "gi"),
  new RegExp(
    String.raw`(\b(?:password|passphrase|token|secret|key)\b[^.\n]{0,40}? (?:is|was|to):? )(?:${QUOTED}|(?=\S{0,60}\d)\S{6,})`,
    "gi",
  ),
  /(\b(?:authorization["']?:[ \t]*["']?(?:\w+ )?|cookie:[ \t]*))\S{8,}/gi,
  /(\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =]["']?[^\s:]{1,100}:)\S+/g,
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code would join the word that follows it
const terminalCodes = /\x1B\[[\d;?]*[A-Za-z]/g;

/** Words and names seldom switch between small letters, capitals and digits. Hashes and UUIDs have one case only. */
function looksRandom(run: string): boolean {
  if (!/[a-z]/.test(run) || !/[A-Z]/.test(run)) return false;
  const switches = run.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return switches >= 0.28 * run.length;
}

/**
 * For text that nobody chose to store, where a word masked in error costs little. Beyond what the guard knows, it masks
 * whatever is given to a name like "password", and long random strings.
 */
export function maskWidely(text: string): string {
  const known = redact(text.replace(terminalCodes, ""));
  return announced
    .reduce((rest, pattern) => rest.replace(pattern, `$1${SECRET_MASK}`), known)
    .replace(/[\w+/-]{20,}=*/g, (run) => (looksRandom(run) ? SECRET_MASK : run));
}
