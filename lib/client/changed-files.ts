import { onceFor } from "../base/once-for.ts";
import { localGit } from "./local-git.ts";
import type { Workspace } from "./workspace.ts";

/** The paths that differ from HEAD, each mapped to whether the file exists now. Ignored files are left out. */
export type ChangedFiles = Map<string, boolean>;

/** Null if git fails. */
export async function changedFiles(root: string): Promise<ChangedFiles | null> {
  const options = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"];
  const listing = await localGit(root, ["status", ...options]);
  if (listing === null) return null;
  const changed: ChangedFiles = new Map();
  for (const record of listing.split("\0")) {
    const state = record.slice(0, 2);
    const path = record.slice(3);
    // A nested repository is listed as a folder.
    if (path === "" || path.endsWith("/")) continue;
    // A file removed only from the index is listed twice: as deleted and as untracked.
    changed.set(path, changed.get(path) || !/^(?:D |[^U]D)$/.test(state));
  }
  return changed;
}

/** A workspace is looked up anew for each hook or tool call, whose steps then share one `git status`. */
export const changedIn = onceFor(({ root }: Workspace) => changedFiles(root));
