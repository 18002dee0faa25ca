import { git, gitBytes, tryGit } from "./run-git.ts";

export const NO_COMMIT = "0".repeat(40);

export type Refs = Map<string, string>;

export interface TreeEntry {
  path: string;
  type: string;
  sha: string;
  /** In bytes, and 0 for anything but a file. */
  size: number;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: { name: string; email: string };
  committer: { name: string; email: string };
  date: string;
  message: string;
  files: { status: string; path: string }[];
}

export async function listRefs(gitDir: string): Promise<Refs> {
  const lines = await git(gitDir, ["for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags"]);
  return new Map(splitLines(lines).map((line) => line.split(" ") as [string, string]));
}

export async function branchHead(gitDir: string, branch: string): Promise<string | undefined> {
  return (await listRefs(gitDir)).get(`refs/heads/${branch}`);
}

export async function resolveCommit(gitDir: string, ref: string): Promise<string | undefined> {
  if (/^[-^]|[\0:]/.test(ref)) return undefined;
  return tryGit(gitDir, ["rev-parse", "--verify", "--quiet", `${ref}^{commit}`]);
}

export async function isAncestor(gitDir: string, ancestor: string, descendant: string): Promise<boolean> {
  return (await tryGit(gitDir, ["merge-base", "--is-ancestor", ancestor, descendant])) !== undefined;
}

export function mergeBase(gitDir: string, one: string, other: string): Promise<string | undefined> {
  return tryGit(gitDir, ["merge-base", one, other]);
}

export function isValidPath(path: string): boolean {
  return !path.includes("\0") && path.split("/").every((part) => !/^(\.{0,2}|\.git)$/i.test(part));
}

async function lsTree(gitDir: string, commit: string, paths: string[]): Promise<TreeEntry[]> {
  const listing = await git(gitDir, ["ls-tree", "-z", "--long", commit, "--", ...paths]);
  return [...listing.matchAll(/\d+ (\w+) (\w+) +(\d+|-)\t([^\0]+)\0/g)].map(
    ([, type = "", sha = "", size, path = ""]) => ({
      type,
      sha,
      size: Number(size) || 0,
      path,
    }),
  );
}

/** The empty path is the root folder. */
export async function findEntry(gitDir: string, commit: string, path: string): Promise<TreeEntry | undefined> {
  if (path === "") return { path, type: "tree", sha: commit, size: 0 };
  return isValidPath(path) ? (await lsTree(gitDir, commit, [path]))[0] : undefined;
}

export function listFolder(gitDir: string, commit: string, folder: string): Promise<TreeEntry[]> {
  return lsTree(gitDir, commit, folder ? [`${folder}/`] : []);
}

export function readBlob(gitDir: string, sha: string): Promise<Buffer> {
  return gitBytes(gitDir, ["cat-file", "blob", sha]);
}

export async function readFileAt(gitDir: string, commit: string, path: string): Promise<Buffer | undefined> {
  const entry = await findEntry(gitDir, commit, path);
  return entry?.type === "blob" ? readBlob(gitDir, entry.sha) : undefined;
}

export function splitLines(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

const FORMAT = `--format=${["%H", "%T", "%P", "%an", "%ae", "%cn", "%ce", "%cI", "%B"].join("%x00")}`;

/** Newest first. `revisions` are object ids, with `^` before those whose history is left out. */
export async function readCommits(gitDir: string, revisions: string[], limit: number): Promise<Commit[]> {
  const args = ["log", "-z", FORMAT, "--name-status", "--no-renames", "--topo-order", `-${limit}`, "--stdin"];
  const fields = (await git(gitDir, args, { input: `${revisions.join("\n")}\n` })).split("\0").reverse();
  const next = () => fields.pop() ?? "";
  const commits: Commit[] = [];
  while (fields.length > 1) {
    const shaOrStatus = next().trim();
    if (shaOrStatus.length === 1) {
      commits.at(-1)?.files.push({ status: shaOrStatus, path: next() });
      continue;
    }
    commits.push({
      sha: shaOrStatus,
      tree: next(),
      parents: next().split(" ").filter(Boolean),
      author: { name: next(), email: next() },
      committer: { name: next(), email: next() },
      date: next(),
      message: next().trimEnd(),
      files: [],
    });
  }
  return commits;
}
