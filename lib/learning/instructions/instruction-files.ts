import { posix } from "node:path";
import { importMention, type LeftOut } from "../../domain/learning.ts";
import { readRuleFile } from "../../formats/read-file.ts";
import type { RuleFile } from "../../formats/rules/read-rules.ts";
import { folderOf, type ProseSource, proseSourceOf } from "../sources.ts";

export const MAX_FILE_CHARACTERS = 200_000;
const MAX_FILES = 100;
/** As in Claude Code. */
const MAX_IMPORT_DEPTH = 5;

export interface InstructionFile extends ProseSource, RuleFile {
  lines: readonly string[];
}

/** Undefined for a file that is missing, sensitive or not text. */
export type ReadLines = (path: string) => Promise<readonly string[] | "too_large" | undefined>;

const depthOf = (folder: string) => (folder ? folder.split("/").length : 0);

/** What every agent loads comes first, then what it loads for some files, and last what it may never load. */
function rankOf({ kind, folder, isOptional, frontMatter }: ProseSource & Partial<RuleFile>): number {
  if (kind === "contributing") return 1000;
  if (isOptional || (frontMatter && frontMatter.loading !== "always")) return 500 + depthOf(folder);
  return depthOf(folder) + Number(Boolean(frontMatter?.globs.length));
}

const byRank = (a: ProseSource, b: ProseSource) => rankOf(a) - rankOf(b) || depthOf(a.path) - depthOf(b.path);

/** Reads a repository's instruction files, the files that they import, and its guides for contributors. */
export async function readInstructionFiles(paths: Iterable<string>, read: ReadLines, maxFiles = MAX_FILES) {
  const queue = [...paths]
    .flatMap((path) => proseSourceOf(path) ?? [])
    .sort(byRank)
    .map((source) => ({ ...source, depth: 0 }));
  const files: InstructionFile[] = [];
  const leftOut: LeftOut[] = [];
  const imported = new Set<string>();
  const seen = new Set<string>();
  for (let source = queue.shift(); source; source = queue.shift()) {
    const { path, depth } = source;
    if (seen.has(path)) continue;
    seen.add(path);
    const lines = files.length < maxFiles ? await read(path) : "past_limit";
    if (lines === "past_limit") leftOut.push({ path, why: `Only ${maxFiles} files are read.` });
    if (lines === "too_large") leftOut.push({ path, why: "It is longer than 200,000 characters." });
    if (typeof lines !== "object") continue;
    const link = lines.length === 1 && /^[\w./-]+\.\w+$/.test(lines[0] as string) ? [lines[0] as string] : null;
    const file = { ...source, lines, ...(await readRuleFile(link ? "" : lines.join("\n"), /\.rst$/i.test(path))) };
    // A symbolic link reads as the path that it holds.
    const targets = source.kind === "instructions" && depth < MAX_IMPORT_DEPTH ? (link ?? importsOf(file)) : [];
    const resolved = targets
      .map((target) => posix.join(folderOf(path), target))
      .filter((target) => !target.startsWith("../"));
    for (const target of resolved) imported.add(target);
    // A file that agents load by itself keeps its own folder.
    const ownOf = (target: string) =>
      [proseSourceOf(target)].find((own) => own?.kind === "instructions" && !own.isOptional);
    queue.unshift(...resolved.map((target) => ({ ...source, path: target, ...ownOf(target), depth: depth + 1 })));
    files.push(file);
  }
  return { files: files.sort((a, b) => rankOf(a) - rankOf(b)), imported: [...imported], leftOut };
}

/** An `@docs/style.md` in code is no import. */
function importsOf({ rules }: RuleFile): string[] {
  const prose = rules
    .flatMap(({ trail, text }) => [trail.at(-1) ?? "", text])
    .map((text) => text.replace(/(`{1,9})[^`]{1,2000}\1/g, ""));
  return [...new Set(prose.flatMap((text) => [...text.matchAll(importMention)].map(([, path = ""]) => path)))].slice(
    0,
    MAX_FILES,
  );
}
