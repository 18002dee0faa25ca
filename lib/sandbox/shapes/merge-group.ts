import { git } from "../git/run-git.ts";
import type { MergeGroup } from "../model/state.ts";
import type { Hook } from "./schemas.ts";

export async function mergeGroupJson(gitDir: string, { head, base }: MergeGroup) {
  const format = ["%T", "%cI", "%an", "%ae", "%cn", "%ce", "%B"].join("%x00");
  const shown = await git(gitDir, ["show", "--no-patch", `--format=${format}`, head.sha]);
  const [tree_id, timestamp, name, email, committerName, committerEmail, message] = shown.split("\0");
  return {
    head_sha: head.sha,
    head_ref: head.ref,
    base_sha: base.sha,
    base_ref: base.ref,
    head_commit: {
      id: head.sha,
      tree_id,
      message,
      timestamp,
      author: { name, email },
      committer: { name: committerName, email: committerEmail },
    },
  } satisfies Hook<"merge-group">;
}
