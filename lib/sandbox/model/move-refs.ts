import { isAncestor, listRefs, type Refs } from "../git/read.ts";
import type { RepositoryContext } from "../shapes/events.ts";
import { pushEvent } from "../shapes/push-event.ts";
import type { WebhookEvent } from "../webhooks.ts";
import { changeRepository } from "./publish.ts";
import { headTip, markClosed, moveHead, pullEvent } from "./pulls.ts";
import { type Pull, timestamp } from "./state.ts";

async function followBranches(context: RepositoryContext, pull: Pull, oldRefs: Refs, refs: Refs) {
  const gitDir = context.world.gitDir(context.repository);
  const baseRef = `refs/heads/${pull.base.ref}`;
  const head = await headTip(context, pull.head.ref, pull.fork, refs);
  const base = refs.get(baseRef);
  if (!head || !base) return markClosed(context, pull, null);

  // Pushing a pull request's commits to its base merges it.
  if (base !== oldRefs.get(baseRef) && (await isAncestor(gitDir, pull.head.sha, base))) {
    return markClosed(context, pull, { sha: base, by: context.sender });
  }
  const before = pull.head.sha;
  if (head === before) return [];
  await moveHead(context, pull, { head, base });
  return pullEvent(context, pull, { action: "synchronize", before, after: head });
}

/** Runs work that may move branches or tags, then does what GitHub does after a push. */
export async function moveRefs<T>(
  context: RepositoryContext,
  work: (refs: Refs, events: WebhookEvent[]) => Promise<T>,
): Promise<T> {
  const { world, repository } = context;
  const outcome = await changeRepository(context, async (events) => {
    const oldRefs = await listRefs(world.gitDir(repository));
    const result = await work(oldRefs, events);
    const refs = await listRefs(world.gitDir(repository));
    for (const ref of new Set([...oldRefs.keys(), ...refs.keys()])) {
      if (oldRefs.get(ref) === refs.get(ref)) continue;
      repository.pushedAt = timestamp();
      events.push(...(await pushEvent(context, ref, oldRefs, refs)));
    }
    for (const pull of repository.pulls.filter(({ closedAt }) => !closedAt)) {
      events.push(...(await followBranches(context, pull, oldRefs, refs)));
    }
    return result;
  });
  await followFork(context);
  return outcome;
}

/** Pull requests from a fork follow its branches, and close when it is deleted. */
export async function followFork(context: RepositoryContext): Promise<void> {
  const { id, parentId } = context.repository;
  const parent = context.world.state.repositories.find((repository) => repository.id === parentId);
  if (parent?.pulls.some(({ fork, closedAt }) => fork?.id === id && !closedAt)) {
    await moveRefs({ ...context, repository: parent }, async () => {});
  }
}
