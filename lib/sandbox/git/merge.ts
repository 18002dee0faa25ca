import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git, tryGit } from "./run-git.ts";

export const MERGE_METHODS = ["merge", "squash", "rebase"] as const;
export type MergeMethod = (typeof MERGE_METHODS)[number];

export interface MergePlan {
  method: MergeMethod;
  base: string;
  head: string;
  message: string;
  author: { name: string; email: string };
}

/**
 * Makes the commits of a merge in a temporary work tree at `folder`, and moves no ref. Undefined means a conflict.
 * `git merge-tree` would be quicker, but it needs git 2.38 and cannot rebase.
 */
export async function makeMergeCommits(gitDir: string, folder: string, plan: MergePlan): Promise<string | undefined> {
  const { method, base, head, message, author } = plan;
  const options = {
    cwd: folder,
    env: {
      GIT_AUTHOR_NAME: author.name,
      GIT_AUTHOR_EMAIL: author.email,
      GIT_COMMITTER_NAME: "GitHub",
      GIT_COMMITTER_EMAIL: "noreply@sandbox.invalid",
    },
  };
  const succeeds = async (args: string[]) => (await tryGit(null, args, options)) !== undefined;

  // A repository's own line-end rules could make a fresh checkout look modified, which stops a merge.
  await mkdir(join(gitDir, "info"), { recursive: true });
  await writeFile(join(gitDir, "info", "attributes"), "* -text -ident -working-tree-encoding\n");
  await git(gitDir, ["worktree", "add", "--quiet", "--detach", folder, method === "rebase" ? head : base]);
  try {
    if (method === "rebase") {
      return (await succeeds(["rebase", "--force-rebase", base]))
        ? await git(null, ["rev-parse", "HEAD"], options)
        : undefined;
    }
    if (!(await succeeds(["merge", "--squash", head]))) return undefined;
    const tree = await git(null, ["write-tree"], options);
    const parents = method === "merge" ? ["-p", base, "-p", head] : ["-p", base];
    return await git(null, ["commit-tree", tree, ...parents], { ...options, input: `${message}\n` });
  } finally {
    await git(gitDir, ["worktree", "remove", "--force", folder]);
  }
}
