import { existsSync, lstatSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { orUndefined } from "../../base/or-undefined.ts";
import type { ChangedFiles } from "../changed-files.ts";
import { digest, type Markers } from "./session-state.ts";

const MAX_WORDS = 200;
/** A file that changed this shortly before the hook ran was probably written by the command. */
const JUST_WRITTEN_MS = 10_000;

export const wordsOf = (text: string) => text.match(/[^\s"'`;|&<>()=:,]+/g) ?? [];

const looksLikePath = (word: string) => /[./]/.test(word);

/** The absolute paths that a command may name, since agents also read with `cat` and edit with `sed`, `mv` and `rm`. */
export function pathsNamedBy(command: string, folder: string): { files: string[]; others: string[] } {
  const quoted = command.match(/"[^"]*"|'[^']*'/g)?.map((text) => text.slice(1, -1)) ?? [];
  const words = [...wordsOf(command), ...quoted].slice(0, MAX_WORDS);
  const entered = words.filter((_, index) => words[index - 1] === "cd").slice(0, 1);
  const pathsOf = (word: string) => [".", ...entered].map((from) => resolve(folder, from, word));
  const files = words.flatMap(pathsOf).filter((path) => orUndefined(() => statSync(path).isFile()));
  const others = words.filter(looksLikePath).flatMap(pathsOf);
  return { files: [...new Set(files)], others: others.filter((path) => !files.includes(path)) };
}

/** Of git's changed files, those that changed just now, and the deleted ones at or below a path that was named. */
export function writtenByCommand(root: string, changed: ChangedFiles, named: string[]): string[] {
  return [...changed].flatMap(([path, isPresent]) => {
    const file = resolve(root, path);
    const isWritten = isPresent
      ? orUndefined(() => lstatSync(file).ctimeMs > Date.now() - JUST_WRITTEN_MS)
      : named.some((each) => !existsSync(each) && `${file}${sep}`.startsWith(each + sep));
    return isWritten ? file : [];
  });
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
