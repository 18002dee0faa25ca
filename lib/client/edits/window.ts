import { lstatSync } from "node:fs";
import { join } from "node:path";
import { orUndefined } from "../../base/or-undefined.ts";
import type { ChangedFiles } from "../changed-files.ts";
import { readDiskFile } from "../disk-file.ts";
import { localGit } from "../local-git.ts";
import type { Workspace } from "../workspace.ts";
import { hunksByFile } from "./diff.ts";
import { isSendable, withoutIgnored } from "./sendable.ts";

const WINDOW = { files: 20, hunks: 8, contextLines: 3 };
const MAX_FILE_BYTES = 512 * 1024;
/** Only this many changed files are checked for their modification time. */
const MAX_CONSIDERED = 2000;

/** Generated files, whose content says nothing about the task. */
const lockFile = /(?:[.-]lock(?:\.json|\.yaml|b)?|go\.sum|\.min\.\w+|\.map)$/;

export interface EditedFile {
  path: string;
  /** Each hunk is a list of diff lines, starting with `+`, `-` or a space. */
  hunks: string[][];
}

/** The most recently changed files, newest first, with their first hunks. Excluded paths are neither read nor listed. */
export async function recentEdits(
  workspace: Workspace,
  changed: ChangedFiles,
  isExcluded: (path: string) => boolean,
): Promise<EditedFile[]> {
  const statsOf = (path: string) => orUndefined(() => lstatSync(join(workspace.root, path)));
  const newest = [...changed.keys()]
    .slice(0, MAX_CONSIDERED)
    .filter((path) => isSendable(path) && !isExcluded(path))
    .map((path) => ({ path, stats: changed.get(path) ? statsOf(path) : undefined }))
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))
    .slice(0, WINDOW.files);
  const files = await withoutIgnored(workspace.root, newest);
  const readable = files
    .filter(({ path, stats }) => stats?.isFile() && stats.size <= MAX_FILE_BYTES && !lockFile.test(path))
    .slice(0, WINDOW.hunks)
    .map(({ path }) => path);
  const hunks = await readHunks(workspace, readable);

  // Every file gets its first hunk before any gets a second.
  const edits = files.map(({ path }): EditedFile => ({ path, hunks: [] }));
  let left = WINDOW.hunks;
  for (let round = 0; round < WINDOW.hunks; round++) {
    for (const edit of edits) {
      const hunk = hunks.get(edit.path)?.[round];
      if (hunk && left-- > 0) edit.hunks.push(hunk);
    }
  }
  return edits;
}

async function readHunks({ root, head }: Workspace, paths: string[]): Promise<Map<string, string[][]>> {
  if (paths.length === 0) return new Map();
  // `diff-index` is plumbing, so it runs no textconv filter and ignores the user's `git diff` settings.
  const args = ["-c", "core.quotePath=false", "diff-index", `--unified=${WINDOW.contextLines}`, "--no-renames"];
  const diff = head ? await localGit(root, [...args, head, "--", ...paths]) : "";
  if (diff === null) return new Map();
  const hunks = hunksByFile(diff);
  for (const path of paths) {
    // A path that git quotes is missing from the parsed diff, and would be mistaken for an untracked file.
    if (hunks.has(path) || /["\\\p{Cc}]/u.test(path)) continue;
    const content = await readDiskFile(root, path).catch(() => null);
    if (Buffer.isBuffer(content) && !content.includes(0))
      hunks.set(path, [`${content}`.split("\n").map((line) => `+${line}`)]);
  }
  return hunks;
}
