import { localGit } from "./local-git.ts";
import { isSameRepository, type Repositories, remotesOf, repositoriesOf } from "./remotes.ts";

export interface Workspace extends Repositories {
  root: string;
  /** In a linked worktree, that worktree's own. */
  gitDir: string;
  /** Null before the first commit. */
  head: string | null;
  /** Null on a detached head. */
  branch: string | null;
}

/** The work tree that holds a folder, or null. It takes two git processes, side by side. */
export async function findWorkspace(folder: string): Promise<Workspace | null> {
  const places = ["--show-toplevel", "--absolute-git-dir"];
  const [found, config] = await Promise.all([
    localGit(folder, ["rev-parse", ...places, "--revs-only", "HEAD", "--symbolic-full-name", "HEAD"]),
    localGit(folder, ["config", "--null", "--list"]),
  ]);
  const [root, gitDir, head, name] = found?.split("\n") ?? [];
  if (!root || !gitDir) return null;
  // Before the first commit HEAD is no revision, but it does name a branch.
  const ref = head ? name : await localGit(folder, ["symbolic-ref", "--quiet", "HEAD"]);
  const branch = /^refs\/heads\/(.+)/.exec(ref ?? "")?.[1] ?? null;
  return { root, gitDir, head: head || null, branch, ...repositoriesOf(config ?? "", branch) };
}

/** Whether this tree holds a repository's code: its own, or its upstream's. */
export function isTreeOf(workspace: Workspace, repository: string): boolean {
  return [workspace.repository, workspace.upstream].some((name) => isSameRepository(name, repository));
}

/** The latest commit of this branch that the repository had when it was last fetched or pushed to. */
export async function lastPushedCommit({ root, head }: Workspace, repository: string): Promise<string | null> {
  const remotes = remotesOf((await localGit(root, ["config", "--null", "--list"])) ?? "", repository);
  if (!head || remotes.length === 0) return null;
  const pushed = remotes.map((name) => `--remotes=${name}`);
  const unpushed = await localGit(root, ["rev-list", "--boundary", "--topo-order", head, "--not", ...pushed]);
  return unpushed === "" ? head : (/^-(\w+)$/m.exec(unpushed ?? "")?.[1] ?? null);
}
