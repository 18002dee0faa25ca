import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git, initBare } from "./run-git.ts";
import { type CommitPlan, writeCommit } from "./write-commit.ts";

export interface Remote {
  url: string;
  token: string;
}

type RunGit = (...args: string[]) => Promise<string>;

/** Uses a new temporary repository each time, so there is nothing to lock and no stale state. */
async function withClone(remote: Remote, work: (run: RunGit, gitDir: string) => Promise<string>): Promise<string> {
  const gitDir = await mkdtemp(join(tmpdir(), "ibid-sandbox-push-"));
  const credentials = Buffer.from(`x-access-token:${remote.token}`).toString("base64");
  const config = { "remote.origin.url": remote.url, "http.extraHeader": `Authorization: Basic ${credentials}` };
  try {
    await initBare(gitDir);
    return await work((...args) => git(gitDir, args, { config }), gitDir);
  } finally {
    await rm(gitDir, { recursive: true, force: true });
  }
}

export function pushCommit(remote: Remote, plan: Omit<CommitPlan, "ref"> & { branch: string; force?: boolean }) {
  const { branch, force, parent } = plan;
  return withClone(remote, async (run, gitDir) => {
    if (parent) await run("fetch", "--quiet", "--no-tags", "--depth=1", "--filter=blob:none", "origin", parent);
    const sha = await writeCommit(gitDir, { ...plan, ref: "refs/heads/outgoing" });
    // A thin pack would need the parent's files, which were not fetched.
    await run("push", "--quiet", "--no-thin", "origin", `${force ? "+" : ""}${sha}:refs/heads/${branch}`);
    return sha;
  });
}

export async function deleteRemoteBranch(remote: Remote, branch: string): Promise<void> {
  await withClone(remote, (run) => run("push", "--quiet", "origin", `:refs/heads/${branch}`));
}
