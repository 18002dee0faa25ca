import { z } from "zod";
import { MERGE_METHODS, makeMergeCommits } from "../git/merge.ts";
import { git } from "../git/run-git.ts";
import { HttpError } from "../http-error.ts";
import type { RepositoryContext } from "../shapes/events.ts";
import { emailOf } from "./accounts.ts";
import { moveRefs } from "./move-refs.ts";
import { markClosed } from "./pulls.ts";
import type { Pull } from "./state.ts";

export const mergeRequest = z.object({
  merge_method: z.enum(MERGE_METHODS).default("merge"),
  /** The head that the caller saw. */
  sha: z.string().optional(),
  commit_title: z.string().optional(),
});

export function mergePull(context: RepositoryContext, pull: Pull, request: z.output<typeof mergeRequest>) {
  const { world, repository, sender } = context;
  const gitDir = world.gitDir(repository);
  const baseRef = `refs/heads/${pull.base.ref}`;
  const isSquash = request.merge_method === "squash";
  const author = isSquash ? pull.author : sender;
  const usualMessage = isSquash
    ? `${pull.title} (#${pull.number})`
    : `Merge pull request #${pull.number} from ${(pull.fork ?? repository).owner}/${pull.head.ref}\n\n${pull.title}`;

  return moveRefs(context, async (refs, events) => {
    const base = refs.get(baseRef);
    if (pull.closedAt || !base) throw new HttpError(405, "Pull Request is not mergeable: it is closed");
    if (request.sha && request.sha !== pull.head.sha) throw new HttpError(409, "Head branch was modified");
    const sha = await world.inScratchFolder((folder) =>
      makeMergeCommits(gitDir, folder, {
        method: request.merge_method,
        base,
        head: pull.head.sha,
        message: request.commit_title ?? usualMessage,
        author: { name: author, email: emailOf(author) },
      }),
    );
    if (!sha) throw new HttpError(405, "Pull Request is not mergeable: it has conflicts");
    await git(gitDir, ["update-ref", baseRef, sha, base]);
    pull.base.sha = base;
    events.push(...markClosed(context, pull, { sha, by: sender }));
    return sha;
  });
}
