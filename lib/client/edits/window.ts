import { lstatSync } from "node:fs";
import { join } from "node:path";
import { isSensitivePath } from "../../domain/guard/sensitive-paths.ts";
import { limits } from "../../domain/limits.ts";
import type { ChangedFiles } from "../changed-files.ts";
import { readDiskFile } from "../disk-file.ts";
import { localGit } from "../local-git.ts";
import type { Workspace } from "../workspace.ts";
import { hunksByFile } from "./diff.ts";

const WINDOW = { files: 20, hunks: 8, contextLines: 3 };
const MAX_FILE_BYTES = 512 * 1024;
/** Past this many changes, the rest are not even asked for their age. */
const MAX_CONSIDERED = 2000;

/** Generated, so their words say nothing of the work. */
const lockFile = /(?:[.-]lock(?:\.json|\.yaml|b)?|go\.sum|\.min\.\w+|\.map)$/;

/** A fact may cite these, with their secrets masked, but nobody chose to send anything of them here. */
const oftenSecret =
  /(?:^|\/)(?:\.dev\.vars[^/]*|\.npmrc|\.yarnrc\.yml|(?:secrets?|credentials)(?:\.[\w-]+)?\.(?:ya?ml|json|toml|ini|properties|txt)|kubeconfig)$|\.tfvars(?:\.json)?$/i;

export interface EditedFile {
  path: string;
  /** Each is lines as in a diff, with `+`, `-` or a space first. */
  hunks: string[][];
}

/** `git status` lists a tracked file though an ignore rule matches it. If git cannot tell, none is left. */
async function withoutIgnored(root: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const listing = await localGit(root, [
    "ls-files",
    "-z",
    "--cached",
    "--ignored",
    "--exclude-standard",
    "--",
    ...paths,
  ]);
  const ignored = new Set(listing?.split("\0") ?? paths);
  return paths.filter((path) => !ignored.has(path));
}

/** The files changed last, newest first, with their first hunks. What `isBarred` is neither read nor named. */
export async function recentEdits(
  workspace: Workspace,
  changed: ChangedFiles,
  isBarred: (path: string) => boolean,
): Promise<EditedFile[]> {
  const newest = [...changed.keys()]
    .filter((path) => path.trim() && path.length <= limits.pathCharacters && !isSensitivePath(path))
    .slice(0, MAX_CONSIDERED)
    .filter((path) => !oftenSecret.test(path) && !isBarred(path))
    .map((path) => ({ path, stats: changed.get(path) ? statsOf(join(workspace.root, path)) : undefined }))
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))
    .slice(0, WINDOW.files);
  const allowed = await withoutIgnored(
    workspace.root,
    newest.map(({ path }) => path),
  );
  const files = newest.filter(({ path }) => allowed.includes(path));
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

function statsOf(file: string) {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

async function readHunks({ root, head }: Workspace, paths: string[]): Promise<Map<string, string[][]>> {
  if (paths.length === 0) return new Map();
  // As plumbing, it runs no converter and obeys none of the person's settings for `git diff`.
  const args = ["-c", "core.quotePath=false", "diff-index", `--unified=${WINDOW.contextLines}`, "--no-renames"];
  const diff = head ? await localGit(root, [...args, head, "--", ...paths]) : "";
  if (diff === null) return new Map();
  const hunks = hunksByFile(diff);
  for (const path of paths) {
    // A name that git quotes cannot be told from one that it does not track.
    if (hunks.has(path) || /["\\\p{Cc}]/u.test(path)) continue;
    const content = await readDiskFile(root, path).catch(() => null);
    if (Buffer.isBuffer(content) && !content.includes(0))
      hunks.set(path, [`${content}`.split("\n").map((line) => `+${line}`)]);
  }
  return hunks;
}
