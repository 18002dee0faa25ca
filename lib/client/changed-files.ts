import { localGit } from "./local-git.ts";

/** The paths where the tree differs from its last commit, each with whether a file is there now. Git leaves out ignored ones. */
export type ChangedFiles = Map<string, boolean>;

/** Null if git cannot tell. */
export async function changedFiles(root: string): Promise<ChangedFiles | null> {
  const options = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"];
  const listing = await localGit(root, ["status", ...options]);
  if (listing === null) return null;
  const changed: ChangedFiles = new Map();
  for (const record of listing.split("\0")) {
    const state = record.slice(0, 2);
    const path = record.slice(3);
    // A repository inside this one is listed as a folder.
    if (path === "" || path.endsWith("/")) continue;
    // A file that left only the index is listed twice: as deleted, and as untracked.
    changed.set(path, changed.get(path) || !/^(?:D |[^U]D)$/.test(state));
  }
  return changed;
}
