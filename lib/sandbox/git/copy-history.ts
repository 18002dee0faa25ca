import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { resolveCommit, splitLines } from "./read.ts";
import { GitError, git, gitBytes, initBare, tryGit } from "./run-git.ts";

export interface Source {
  path: string;
  /** Holds the objects, also for a linked work tree. */
  commonDir: string;
  head: string;
  /** The commits at which a shallow clone's history is cut off, one a line. Empty for any other clone. */
  roots: string;
}

const MAIN = "refs/heads/main";

export async function openSource(path: string): Promise<Source> {
  if (!existsSync(path)) throw new Error(`${path} does not exist.`);
  // Name the git directory explicitly, or git would find a repository in a parent folder.
  const gitDir = existsSync(join(path, ".git")) ? join(path, ".git") : path;
  const commonDir = await tryGit(gitDir, ["rev-parse", "--git-common-dir"]);
  if (!commonDir) throw new Error(`${path} is not a git repository. Name the top folder of a clone, or a bare one.`);
  if ((await tryGit(gitDir, ["rev-parse", "--show-object-format"])) === "sha256")
    throw new Error(`${path} has SHA-256 commit ids, and GitHub takes only SHA-1.`);
  const head = await resolveCommit(gitDir, "HEAD");
  if (!head) throw new Error(`${path} has no commit yet. Commit something there first.`);
  const roots = await readFile(join(commonDir, "shallow"), "utf8").catch(() => "");
  return { path, commonDir: resolve(commonDir), head, roots };
}

/** Turns each missing file of a `git fast-export --no-data` stream into a deletion. */
function withoutFiles(stream: Buffer, missing: Set<string>): Buffer {
  const parts: Buffer[] = [];
  for (let start = 0; start < stream.length; ) {
    const end = stream.indexOf("\n", start) + 1 || stream.length;
    const line = stream.toString("latin1", start, end);
    // A commit message follows its length, and may look like any command.
    const next = end + Number(/^data (\d+)/.exec(line)?.[1] ?? 0);
    const [, blob = "", path] = /^M \d+ (\w+) (.*)/s.exec(line) ?? [];
    parts.push(missing.has(blob) ? Buffer.from(`D ${path}`, "latin1") : stream.subarray(start, next));
    start = next;
  }
  return Buffer.concat(parts);
}

/** Rewrites the history of `head` to start at the `roots` and to leave out the files that are missing. */
async function rewrite(scratch: string, head: string, roots: string): Promise<string> {
  const shallowFile = join(scratch, "shallow");
  await writeFile(shallowFile, roots);
  await git(scratch, ["update-ref", MAIN, head]);
  const objects = await git(scratch, ["rev-list", "--objects", "--no-object-names", "--missing=print", head]);
  const missing = new Set(splitLines(objects).flatMap((line) => (line.startsWith("?") ? line.slice(1) : [])));
  const stream = await gitBytes(scratch, ["fast-export", "--no-data", "--reencode=no", MAIN]);
  await rm(shallowFile);
  await git(scratch, ["fast-import", "--quiet", "--force"], { input: withoutFiles(stream, missing) });
  return git(scratch, ["rev-parse", MAIN]);
}

async function fetchableHead(scratch: string, { path, head, roots }: Source): Promise<string> {
  if ((await tryGit(scratch, ["rev-list", "--objects", "--quiet", head])) !== undefined) return head;
  let cause = "it holds none of its files";
  // Where old folders are missing too, only the newest commit can be kept.
  for (const attempt of [roots, `${head}\n`]) {
    try {
      const rewritten = await rewrite(scratch, head, attempt);
      if (await git(scratch, ["ls-tree", rewritten])) return rewritten;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      cause = error.message;
    }
  }
  const kind = roots ? "shallow" : "partial or damaged";
  throw new Error(`${path} is a ${kind} clone, and cannot be copied: ${cause}. Clone it in full.`);
}

/**
 * Copies the source's history into `gitDir` and returns its head, whose id changes only for a shallow or partial clone.
 * It works in a scratch repository with alternates, because git in a partial clone would download missing objects.
 */
export async function copyHistory(source: Source, gitDir: string, scratch: string): Promise<string> {
  await initBare(scratch);
  await mkdir(join(scratch, "objects", "info"), { recursive: true });
  await writeFile(join(scratch, "objects", "info", "alternates"), `${join(source.commonDir, "objects")}\n`);
  const head = await fetchableHead(scratch, source);
  const pack = join(gitDir, "objects", "pack", "pack");
  await git(scratch, ["pack-objects", "--quiet", "--revs", "--delta-base-offset", pack], { input: `${head}\n` });
  return head;
}
