import { inSlices, type Work } from "../base/work.ts";
import { splitBans } from "../citations/names.ts";
import type { CodeReader, FileChange } from "../citations/reader.ts";
import type { FileFact, FileFacts } from "./file-fact.ts";
import { MAX_FILE_CHARACTERS, type ReadLines, readInstructionFiles } from "./instructions/instruction-files.ts";
import { factsOfFiles } from "./instructions/rule-facts.ts";
import { type Files, readCommandFacts } from "./manifests/command-facts.ts";
import { folderOf, isLockFile, isManifest, isWorkflow, proseSourceOf } from "./sources.ts";

/** Raised whenever the same files would give other facts, so that every repository is read again. */
export const READER_VERSION = 2;

/** Whether a change to this path can change what `readFileFacts` gives, imported files apart. */
export function isReadFor(path: string): boolean {
  return proseSourceOf(path) !== undefined || isManifest(path) || isLockFile(path) || isWorkflow(path);
}

/** What a repository's own files say at a commit, most valuable first. Rejects if the reader does. */
export async function readFileFacts(
  reader: CodeReader,
  commit: string,
  isSensitiveFile: (path: string) => boolean,
): Promise<FileFacts> {
  const changes = await reader.changes(null, commit);
  const paths = await inSlices(pathsToRead(changes, isSensitiveFile));
  const read = linesReader(reader, commit, isSensitiveFile);
  const files: Files = {
    paths,
    folders: await inSlices(foldersOf(changes)),
    async read(path) {
      const lines = paths.has(path) && (await read(path));
      return typeof lines === "object" ? { path, lines } : undefined;
    },
  };
  const { files: documents, imported, leftOut } = await readInstructionFiles(paths, read);
  const rules = await inSlices(factsOfFiles(documents, leftOut));
  const commands = (await readCommandFacts(files)).filter((command) => !isForbidden(command, rules));
  return { facts: [...commands, ...rules], imported, leftOut };
}

export function linesReader(reader: CodeReader, commit: string, isSensitiveFile: (path: string) => boolean): ReadLines {
  return async (path) => {
    const entry = isSensitiveFile(path) ? null : await reader.entry(commit, path);
    const file = entry?.kind === "file" ? await reader.text(entry.id) : "binary";
    if (typeof file === "string") return file === "too_large" ? file : undefined;
    const { lines } = file;
    const fits =
      lines.length <= MAX_FILE_CHARACTERS &&
      lines.reduce((sum, line) => sum + line.length + 1, 0) <= MAX_FILE_CHARACTERS;
    return fits ? lines : "too_large";
  };
}

/** "Never run `pnpm test`" outweighs the script of that name. */
function isForbidden({ text }: FileFact, rules: FileFact[]): boolean {
  const typed = /`[^`]+`/.exec(text)?.[0] ?? "";
  const bans = (block: string) =>
    /^\s*(?:run|use) `/i.test(splitBans(block).banned) && splitBans(block).banned.includes(typed);
  return rules
    .map(({ places }) => places[0]?.written?.rule.text ?? "")
    .some((block) => block.includes(typed) && bans(block.replaceAll("**", "")));
}

function* foldersOf(changes: FileChange[]): Work<Set<string>> {
  const folders = new Set([""]);
  for (const [index, { path }] of changes.entries()) {
    if (index % 200 === 0) yield;
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return folders;
}

function* pathsToRead(changes: FileChange[], isSensitiveFile: (path: string) => boolean): Work<Set<string>> {
  const paths = new Set<string>();
  for (const [index, { path, after }] of changes.entries()) {
    if (index % 200 === 0) yield;
    // A lock file is never opened or cited: only its name counts.
    if (after && isReadFor(path) && (isLockFile(path) || !isSensitiveFile(path))) paths.add(path);
  }
  return paths;
}
