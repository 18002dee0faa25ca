import { isAncestor, listRefs, type Refs } from "../git/read.ts";
import type { Scene } from "../shapes/events.ts";
import { pushEvent } from "../shapes/push-event.ts";
import type { WebhookEvent } from "../webhooks.ts";
import { changeRepository } from "./publish.ts";
import { headTip, markClosed, moveHead, pullEvent } from "./pulls.ts";
import { type Pull, timestamp } from "./state.ts";

async function followBranches(scene: Scene, pull: Pull, oldRefs: Refs, refs: Refs): Promise<WebhookEvent[]> {
  const baseRef = `refs/heads/${pull.base.ref}`;
  const head = await headTip(scene, pull.head.ref, pull.fork, refs);
  const base = refs.get(baseRef);
  if (!head || !base) return markClosed(scene, pull, null);

  // Pushing a pull request's commits to its base merges it.
  if (base !== oldRefs.get(baseRef) && (await isAncestor(scene.world.gitDir(scene.repository), pull.head.sha, base))) {
    return markClosed(scene, pull, { sha: base, by: scene.sender });
  }
  const before = pull.head.sha;
  if (head === before) return [];
  await moveHead(scene, pull, { head, base });
  return pullEvent(scene, pull, { action: "synchronize", before, after: head });
}

/** Runs work that may move branches or tags, then does what GitHub does after a push. */
export async function moveRefs<T>(scene: Scene, work: (refs: Refs, events: WebhookEvent[]) => Promise<T>): Promise<T> {
  const { world, repository } = scene;
  const outcome = await changeRepository(scene, async (events) => {
    const oldRefs = await listRefs(world.gitDir(repository));
    const result = await work(oldRefs, events);
    const refs = await listRefs(world.gitDir(repository));
    for (const ref of new Set([...oldRefs.keys(), ...refs.keys()])) {
      if (oldRefs.get(ref) === refs.get(ref)) continue;
      repository.pushedAt = timestamp();
      events.push(...(await pushEvent(scene, ref, oldRefs, refs)));
    }
    for (const pull of repository.pulls.filter(({ closedAt }) => !closedAt)) {
      events.push(...(await followBranches(scene, pull, oldRefs, refs)));
    }
    return result;
  });
  await followFork(scene);
  return outcome;
}

/** Pull requests from a fork follow its branches, and close when it is deleted. */
export async function followFork(scene: Scene): Promise<void> {
  const { id, parentId } = scene.repository;
  const parent = scene.world.state.repositories.find((repository) => repository.id === parentId);
  if (parent?.pulls.some(({ fork, closedAt }) => fork?.id === id && !closedAt)) {
    await moveRefs({ ...scene, repository: parent }, async () => {});
  }
}
