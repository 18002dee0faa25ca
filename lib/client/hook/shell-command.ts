import { statSync } from "node:fs";
import { resolve } from "node:path";
import { orUndefined } from "../../base/or-undefined.ts";
import { digest, type Markers } from "./session-state.ts";

const MAX_WORDS = 200;
/** A file that changed this shortly before the hook ran was probably written by the command. */
const JUST_WRITTEN_MS = 10_000;

export const wordsOf = (text: string) => text.match(/[^\s"'`;|&<>()=:,]+/g) ?? [];

const looksLikePath = (word: string) => /[./]/.test(word);

/** The files that a command names, since agents also read with `cat` and edit with `sed`, `mv` and `rm`. */
export function filesNamedBy(command: string, folder: string): { read: string[]; written: string[] } {
  const named = [...new Set(wordsOf(command).slice(0, MAX_WORDS))].map((word) => ({
    word,
    stats: orUndefined(() => statSync(resolve(folder, word))),
  }));
  const wasWritten = ({ word, stats }: (typeof named)[number]) =>
    stats ? stats.isFile() && stats.ctimeMs > Date.now() - JUST_WRITTEN_MS : looksLikePath(word);
  return {
    read: named.filter(({ stats }) => stats?.isFile()).map(({ word }) => word),
    written: named.filter(wasWritten).map(({ word }) => word),
  };
}

const FAILED = "failed-command";

/** Hashes, since a command may hold a secret: of all of it, and then of each word that is no option or path. */
function outlineOf(command: string): string[] {
  const words = wordsOf(command).filter((word) => !/^[-\d]/.test(word) && !looksLikePath(word));
  return [command.trim(), ...words.slice(0, MAX_WORDS)].map(digest);
}

export function noteFailure(context: Markers, command: string): void {
  forgetFailure(context);
  context.add(FAILED, outlineOf(command).join(" "));
}

export function forgetFailure(context: Markers): void {
  context.remove(FAILED);
}

/** Whether a command that passed is another form of the one that failed last, as `uv run pytest` is of `pytest`. */
export function replacesFailed(context: Markers, command: string): boolean {
  const [failed, ...failedWords] = context.read(FAILED)?.split(" ") ?? [];
  const [passed, ...words] = outlineOf(command);
  if (failed === passed) forgetFailure(context);
  if (failed === passed || failedWords.length === 0) return false;
  return failedWords.at(-1) === words.at(-1) || failedWords.every((word) => words.includes(word));
}
