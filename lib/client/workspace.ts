import { SetupError } from "../base/errors.ts";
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

/** The working tree that contains a folder, or null. */
export async function findWorkspace(folder: string): Promise<Workspace | null> {
  const places = ["--show-toplevel", "--absolute-git-dir"];
  const [found, config] = await Promise.all([
    localGit(folder, ["rev-parse", ...places, "--revs-only", "HEAD", "--symbolic-full-name", "HEAD"]),
    localGit(folder, ["config", "--null", "--list"]),
  ]);
  const [root, gitDir, head, name] = found?.split("\n") ?? [];
  if (!root || !gitDir) return null;
  // Before the first commit, HEAD does not resolve but still names a branch.
  const ref = head ? name : await localGit(folder, ["symbolic-ref", "--quiet", "HEAD"]);
  const branch = /^refs\/heads\/(.+)/.exec(ref ?? "")?.[1] ?? null;
  return { root, gitDir, head: head || null, branch, ...(namedByVariable() ?? repositoriesOf(config ?? "", branch)) };
}

function namedByVariable(): Repositories | undefined {
  const repository = process.env.IBID_REPOSITORY?.trim();
  if (!repository) return undefined;
  if (/^\w[\w-]*\/(?!\.+$)[\w.-]+$/.test(repository)) return { repository, upstream: null };
  throw new SetupError("IBID_REPOSITORY must be owner/name, such as acme/shop. Correct it, or unset it.");
}

/** Whether this tree is a clone of the repository or of a fork of it. */
export function isTreeOf(workspace: Workspace, repository: string): boolean {
  return [workspace.repository, workspace.upstream].some((name) => isSameRepository(name, repository));
}

/** The latest commit of this branch that is on the repository's remote-tracking branches. */
export async function lastPushedCommit({ root, head }: Workspace, repository: string): Promise<string | null> {
  const remotes = remotesOf((await localGit(root, ["config", "--null", "--list"])) ?? "", repository);
  if (!head || remotes.length === 0) return null;
  const pushed = remotes.map((name) => `--remotes=${name}`);
  const unpushed = await localGit(root, ["rev-list", "--boundary", "--topo-order", head, "--not", ...pushed]);
  return unpushed === "" ? head : (/^-(\w+)$/m.exec(unpushed ?? "")?.[1] ?? null);
}

/** True for a shallow clone, and for a partial one under IBID_REPOSITORY, since the demo's copy has other commit ids. */
export async function lacksHistory(root: string): Promise<boolean> {
  if (process.env.IBID_REPOSITORY && (await localGit(root, ["config", "--get-regexp", "partialclone"]))) return true;
  return (await localGit(root, ["rev-parse", "--is-shallow-repository"])) === "true\n";
}
