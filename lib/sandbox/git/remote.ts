import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type GitOptions, git, initBare } from "./run-git.ts";
import { type CommitPlan, writeCommit } from "./write-commit.ts";

export interface Remote {
  url: string;
  token: string;
}

/** Uses a new temporary repository each time, so there is nothing to lock and no stale state. */
async function withClone<T>(remote: Remote, work: (gitDir: string, options: GitOptions) => Promise<T>): Promise<T> {
  const gitDir = await mkdtemp(join(tmpdir(), "ibid-sandbox-push-"));
  const credentials = Buffer.from(`x-access-token:${remote.token}`).toString("base64");
  const config = { "remote.origin.url": remote.url, "http.extraHeader": `Authorization: Basic ${credentials}` };
  try {
    await initBare(gitDir);
    return await work(gitDir, { config });
  } finally {
    await rm(gitDir, { recursive: true, force: true });
  }
}

export function pushCommit(
  remote: Remote,
  { branch, force, ...plan }: Omit<CommitPlan, "ref"> & { branch: string; force?: boolean },
): Promise<string> {
  return withClone(remote, async (gitDir, options) => {
    if (plan.parent) {
      await git(
        gitDir,
        ["fetch", "--quiet", "--no-tags", "--depth=1", "--filter=blob:none", "origin", plan.parent],
        options,
      );
    }
    const sha = await writeCommit(gitDir, { ...plan, ref: "refs/heads/outgoing" });
    // A thin pack would need the parent's files, which were not fetched.
    await git(
      gitDir,
      ["push", "--quiet", "--no-thin", "origin", `${force ? "+" : ""}${sha}:refs/heads/${branch}`],
      options,
    );
    return sha;
  });
}

export async function deleteRemoteBranch(remote: Remote, branch: string): Promise<void> {
  await withClone(remote, (gitDir, options) =>
    git(gitDir, ["push", "--quiet", "origin", `:refs/heads/${branch}`], options),
  );
}
