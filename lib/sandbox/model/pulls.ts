import { listRefs, mergeBase } from "../git/read.ts";
import { git } from "../git/run-git.ts";
import { found, Refusal } from "../refusal.ts";
import { repositoryEvent, type Scene } from "../shapes/events.ts";
import { pullJson } from "../shapes/pulls.ts";
import type { WebhookEvent } from "../webhooks.ts";
import { followComments } from "./comment-places.ts";
import { changeRepository } from "./publish.ts";
import { type Pull, type Repository, timestamp } from "./state.ts";

type PullChange =
  { action: "opened" | "closed" | "reopened" } | { action: "synchronize"; before: string; after: string };

export function pullOf(repository: Repository, number: string | number | undefined): Pull {
  return found(repository.pulls.find((pull) => pull.number === Number(number)));
}

export function pullEvent(scene: Scene, pull: Pull, change: PullChange): WebhookEvent[] {
  const pull_request = pullJson(scene.world, scene.repository, pull);
  return repositoryEvent(scene, "pull_request", { ...change, number: pull.number, pull_request });
}

export function markClosed(scene: Scene, pull: Pull, merge: Pull["merge"]): WebhookEvent[] {
  pull.merge = merge;
  pull.closedAt = pull.updatedAt = timestamp();
  return pullEvent(scene, pull, { action: "closed" });
}

export async function moveHead(scene: Scene, pull: Pull, tips: { head: string; base: string }): Promise<void> {
  const gitDir = scene.world.gitDir(scene.repository);
  await git(gitDir, ["update-ref", `refs/pull/${pull.number}/head`, tips.head]);
  pull.head.sha = tips.head;
  pull.base.sha = tips.base;
  pull.updatedAt = timestamp();
  await followComments(gitDir, scene.repository, pull);
}

/** The tips of two branches, if a pull request can be open between them. */
async function openableTips({ world, repository }: Scene, headRef: string, baseRef: string) {
  const refs = await listRefs(world.gitDir(repository));
  const head = refs.get(`refs/heads/${headRef}`);
  const base = refs.get(`refs/heads/${baseRef}`);
  if (!head || !base) throw new Refusal(422, `The branch ${head ? baseRef : headRef} was not found`);
  if (repository.pulls.some((pull) => !pull.closedAt && pull.head.ref === headRef && pull.base.ref === baseRef)) {
    throw new Refusal(422, `A pull request already exists for ${repository.owner}:${headRef}`);
  }
  const common = await mergeBase(world.gitDir(repository), base, head);
  if (!common) throw new Refusal(422, `The ${headRef} branch has no history in common with ${baseRef}`);
  if (common === head) throw new Refusal(422, `No commits between ${baseRef} and ${headRef}`);
  return { head, base };
}

export function openPull(scene: Scene, fields: { head: string; base: string; title: string; body?: string | null }) {
  const { world, repository, sender } = scene;
  return changeRepository(scene, async (events) => {
    const tips = await openableTips(scene, fields.head, fields.base);
    const pull: Pull = {
      id: world.nextId(),
      number: repository.pulls.length + 1,
      title: fields.title,
      body: fields.body ?? null,
      author: sender,
      head: { ref: fields.head, sha: tips.head },
      base: { ref: fields.base, sha: tips.base },
      createdAt: timestamp(),
      updatedAt: timestamp(),
      closedAt: null,
      merge: null,
    };
    await moveHead(scene, pull, tips);
    repository.pulls.push(pull);
    events.push(...pullEvent(scene, pull, { action: "opened" }));
    return pull;
  });
}

export function editPull(
  scene: Scene,
  pull: Pull,
  edits: { state?: "open" | "closed"; title?: string; body?: string | null },
): Promise<void> {
  return changeRepository(scene, async (events) => {
    if (edits.state === "open" && pull.closedAt) {
      if (pull.merge) throw new Refusal(422, "A merged pull request cannot be reopened");
      await moveHead(scene, pull, await openableTips(scene, pull.head.ref, pull.base.ref));
      pull.closedAt = null;
      events.push(...pullEvent(scene, pull, { action: "reopened" }));
    }
    pull.title = edits.title ?? pull.title;
    if (edits.body !== undefined) pull.body = edits.body;
    if (edits.state === "closed" && !pull.closedAt) events.push(...markClosed(scene, pull, null));
  });
}
