import type { ChangedFiles } from "../changed-files.ts";
import type { RecallArguments } from "../recall-plan.ts";
import type { Workspace } from "../workspace.ts";
import { matcherOf } from "./glob-cache.ts";
import { recentEdits } from "./window.ts";

/**
 * Builds a separate recall request for the recent edits, because a request with paths returns only facts near them.
 * Null if there are no edits, if the caller gave paths, or for a hook, which gives a file's facts when the file is opened.
 */
export async function nearbyRequest(
  workspace: Workspace,
  changed: ChangedFiles | null,
  { paths, moment, loadedFiles, limit, surface }: RecallArguments,
  { repository, globs }: { repository: string; globs: string[] },
) {
  if (paths?.length || moment || !changed?.size) return null;
  // The masking rules load while git runs.
  const [window, { describeEdits }] = await Promise.all([
    recentEdits(workspace, changed, await matcherOf(globs, "file")),
    import("./terms.ts"),
  ]);
  const edits = describeEdits(window);
  if (edits.paths.length === 0) return null;
  return { route: "/recall/candidates", body: { repository, ...edits, loadedFiles, limit, surface, uncounted: true } };
}
