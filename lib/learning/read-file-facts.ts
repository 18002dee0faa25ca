import { inSlices, type Work } from "../base/work.ts";
import type { CodeReader, FileChange } from "../citations/reader.ts";
import type { FileFact } from "./file-fact.ts";
import { proseFactsOf } from "./instructions/prose-facts.ts";
import { addEachOnce, withoutRepeatedCommands } from "./instructions/repetition.ts";
import { type Files, readCommandFacts } from "./manifests/command-facts.ts";
import { folderOf, isLockFile, isManifest, isWorkflow, proseSourceOf } from "./sources.ts";

/** Raised whenever the same files would give other facts, so that every repository is read again. */
export const READER_VERSION = 1;

const MAX_FILE_CHARACTERS = 200_000;
const MAX_PROSE_FILES = 100;
const MAX_INSTRUCTIONS = 500;
const MAX_CONTRIBUTING = 40;

/** Whether a change to this path can change what `readFileFacts` gives. */
export function isReadFor(path: string): boolean {
  return proseSourceOf(path) !== undefined || isManifest(path) || isLockFile(path) || isWorkflow(path);
}

/** What a repository's own files say at a commit, most valuable first. Rejects if the reader does. */
export async function readFileFacts(
  reader: CodeReader,
  commit: string,
  isSensitiveFile: (path: string) => boolean,
): Promise<FileFact[]> {
  const changes = await reader.changes(null, commit);
  const blobs = await inSlices(blobsToRead(changes, isSensitiveFile));
  const files: Files = {
    paths: new Set(blobs.keys()),
    folders: await inSlices(foldersOf(changes)),
    async read(path) {
      const blob = blobs.get(path);
      const file = blob && (await reader.text(blob));
      if (typeof file !== "object" || file.lines.length > MAX_FILE_CHARACTERS) return undefined;
      const size = file.lines.reduce((sum, line) => sum + line.length + 1, 0);
      return size > MAX_FILE_CHARACTERS ? undefined : { path, lines: file.lines };
    },
  };

  const depthOf = (folder: string) => (folder ? folder.split("/").length : 0);
  const sources = [...blobs.keys()]
    .flatMap((path) => proseSourceOf(path) ?? [])
    .sort(
      (a, b) =>
        depthOf(a.folder) - depthOf(b.folder) || b.kind.localeCompare(a.kind) || depthOf(a.path) - depthOf(b.path),
    );
  const byStatement = new Map<string, FileFact>();
  for (const source of sources.slice(0, MAX_PROSE_FILES)) {
    const file = await files.read(source.path);
    if (!file) continue;
    const facts = await inSlices(proseFactsOf(source, file.lines));
    await inSlices(addEachOnce(facts, byStatement));
  }

  const ofKind = (kind: FileFact["kind"]) => [...byStatement.values()].filter((fact) => fact.kind === kind);
  const rules = ofKind("instructions").slice(0, MAX_INSTRUCTIONS);
  const guide = ofKind("contributing").slice(0, MAX_CONTRIBUTING);
  const commands = (await readCommandFacts(files)).filter((command) => !isForbidden(command, rules));
  const all = await inSlices(withoutRepeatedCommands([...commands, ...rules, ...guide]));
  return [...all.filter(({ paths }) => paths.length === 0), ...all.filter(({ paths }) => paths.length > 0)];
}

/** "Never run `pnpm test`" outweighs the script of that name. */
function isForbidden({ text }: FileFact, rules: FileFact[]): boolean {
  const typed = /`[^`]+`/.exec(text)?.[0] ?? "";
  const endsInBan = /\b(?:never|do not|don['’]t) (?:run|use) $/i;
  const forbids = (rule: FileFact) =>
    rule.text.includes(typed) && endsInBan.test(rule.text.slice(0, rule.text.indexOf(typed)));
  return rules.some(forbids);
}

function* foldersOf(changes: FileChange[]): Work<Set<string>> {
  const folders = new Set([""]);
  for (const [index, { path }] of changes.entries()) {
    if (index % 200 === 0) yield;
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return folders;
}

function* blobsToRead(changes: FileChange[], isSensitiveFile: (path: string) => boolean): Work<Map<string, string>> {
  const blobs = new Map<string, string>();
  for (const [index, { path, after }] of changes.entries()) {
    if (index % 200 === 0) yield;
    // A lock file is never opened or cited: only its name counts.
    if (after && isReadFor(path) && (isLockFile(path) || !isSensitiveFile(path))) blobs.set(path, after);
  }
  return blobs;
}
