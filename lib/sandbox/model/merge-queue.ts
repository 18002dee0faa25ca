import { type MergeMethod, makeMergeCommits } from "../git/merge.ts";
import { git } from "../git/run-git.ts";
import { found, HttpError } from "../http-error.ts";
import { type RepositoryContext, repositoryEvent } from "../shapes/events.ts";
import { mergeGroupJson } from "../shapes/merge-group.ts";
import { emailOf } from "./accounts.ts";
import { moveRefs } from "./move-refs.ts";
import { markClosed, pullOf } from "./pulls.ts";
import type { MergeGroup, Pull } from "./state.ts";

const PASSING: (string | null)[] = ["success", "neutral", "skipped"];

/** Merges a pull request onto the one ahead of it, on a temporary branch, and asks for checks there. */
export function enqueuePull(context: RepositoryContext, pull: Pull, method: MergeMethod): Promise<MergeGroup> {
  const { world, repository } = context;
  const gitDir = world.gitDir(repository);
  return moveRefs(context, async (refs, events) => {
    const queue = repository.mergeQueue ?? [];
    if (pull.closedAt || queue.some(({ pullNumber }) => pullNumber === pull.number))
      throw new HttpError(422, "The pull request is closed, or is in the queue already");
    const ref = `refs/heads/${pull.base.ref}`;
    const base = queue.findLast((ahead) => ahead.base.ref === ref)?.head.sha ?? found(refs.get(ref));
    const author = { name: pull.author, email: emailOf(pull.author) };
    const plan = { method, base, head: pull.head.sha, message: `${pull.title} (#${pull.number})`, author };
    const sha = await world.inScratchFolder((folder) => makeMergeCommits(gitDir, folder, plan));
    if (!sha) throw new HttpError(405, "Pull Request is not mergeable: it has conflicts");
    const head = { ref: `refs/heads/gh-readonly-queue/${pull.base.ref}/pr-${pull.number}-${base}`, sha };
    const group = { pullNumber: pull.number, method, head, base: { ref, sha: base } };
    await git(gitDir, ["update-ref", head.ref, sha]);
    repository.mergeQueue = [...queue, group];
    const merge_group = await mergeGroupJson(gitDir, group);
    events.push(...repositoryEvent(context, "merge_group", { action: "checks_requested", merge_group }));
    return group;
  });
}

/**
 * Ends the wait for the first group's required check. If that has failed or is missing, the pull request leaves the
 * queue, and those behind it are queued again. True if it was merged.
 */
export async function advanceQueue(context: RepositoryContext, requiredCheck: string): Promise<boolean> {
  const { world, repository, sender } = context;
  const gitDir = world.gitDir(repository);
  const [first, ...behind] = repository.mergeQueue ?? [];
  if (!first) throw new HttpError(422, "The merge queue is empty");
  const run = repository.checkRuns.findLast(
    ({ name, headSha }) => name === requiredCheck && headSha === first.head.sha,
  );
  const passed = PASSING.includes(run?.conclusion ?? null);
  const invalidated = passed ? [] : behind;
  await moveRefs(context, async (_, events) => {
    if (passed) {
      await git(gitDir, ["update-ref", first.base.ref, first.head.sha, first.base.sha]);
      events.push(...markClosed(context, pullOf(repository, first.pullNumber), { sha: first.head.sha, by: sender }));
    }
    repository.mergeQueue = passed ? behind : [];
    for (const group of [first, ...invalidated]) {
      await git(gitDir, ["update-ref", "-d", group.head.ref]);
      const reason = passed ? "merged" : group === first ? "dequeued" : "invalidated";
      const merge_group = await mergeGroupJson(gitDir, group);
      events.push(...repositoryEvent(context, "merge_group", { action: "destroyed", reason, merge_group }));
    }
  });
  for (const { pullNumber, method } of invalidated) await enqueuePull(context, pullOf(repository, pullNumber), method);
  return passed;
}
