import { branchHead, listRefs, mergeBase, type Refs } from "../git/read.ts";
import { git } from "../git/run-git.ts";
import { found, HttpError } from "../http-error.ts";
import { type RepositoryContext, repositoryEvent } from "../shapes/events.ts";
import { pullJson } from "../shapes/pulls.ts";
import type { WebhookEvent } from "../webhooks.ts";
import { followComments } from "./comment-places.ts";
import { changeRepository } from "./publish.ts";
import { type Pull, type Repository, timestamp } from "./state.ts";

type PullChange =
  | { action: "opened" | "closed" | "reopened" }
  | { action: "synchronize"; before: string; after: string }
  | { action: "edited"; changes: { base: { ref: { from: string }; sha: { from: string } } } };

export function pullOf(repository: Repository, number: string | number | undefined): Pull {
  return found(repository.pulls.find((pull) => pull.number === Number(number)));
}

export function pullEvent(context: RepositoryContext, pull: Pull, change: PullChange): WebhookEvent[] {
  const pull_request = pullJson(context.world, context.repository, pull);
  return repositoryEvent(context, "pull_request", { ...change, number: pull.number, pull_request });
}

export function markClosed(context: RepositoryContext, pull: Pull, merge: Pull["merge"]): WebhookEvent[] {
  pull.merge = merge;
  pull.closedAt = pull.updatedAt = timestamp();
  return pullEvent(context, pull, { action: "closed" });
}

export async function moveHead(context: RepositoryContext, pull: Pull, tips: { head: string; base: string }) {
  const gitDir = context.world.gitDir(context.repository);
  await git(gitDir, ["update-ref", `refs/pull/${pull.number}/head`, tips.head]);
  pull.head.sha = tips.head;
  pull.base.sha = tips.base;
  pull.updatedAt = timestamp();
  await followComments(gitDir, context.repository, pull);
}

/** The tip of a head branch. A fork's commits are copied into the base repository, where they outlive it. */
export async function headTip(context: RepositoryContext, branch: string, fork: Pull["fork"], ownRefs: Refs) {
  const { world, repository } = context;
  if (!fork) return ownRefs.get(`refs/heads/${branch}`);
  const exists = world.state.repositories.some(({ id }) => id === fork.id);
  const tip = exists ? await branchHead(world.gitDir(fork), branch) : undefined;
  if (tip) await git(world.gitDir(repository), ["fetch", "--quiet", "--no-tags", world.gitDir(fork), tip]);
  return tip;
}

/** The tips of two branches. Throws if no pull request can be opened between them. */
async function openableTips(context: RepositoryContext, headRef: string, baseRef: string, fork: Pull["fork"]) {
  const { world, repository } = context;
  const refs = await listRefs(world.gitDir(repository));
  const head = await headTip(context, headRef, fork, refs);
  const base = refs.get(`refs/heads/${baseRef}`);
  if (!head || !base) throw new HttpError(422, `The branch ${head ? baseRef : headRef} was not found`);
  const isSame = (pull: Pull) => pull.head.ref === headRef && pull.base.ref === baseRef && pull.fork?.id === fork?.id;
  if (repository.pulls.some((pull) => !pull.closedAt && isSame(pull))) {
    throw new HttpError(422, `A pull request already exists for ${(fork ?? repository).owner}:${headRef}`);
  }
  const common = await mergeBase(world.gitDir(repository), base, head);
  if (!common) throw new HttpError(422, `The ${headRef} branch has no history in common with ${baseRef}`);
  if (common === head) throw new HttpError(422, `No commits between ${baseRef} and ${headRef}`);
  return { head, base };
}

export function openPull(
  context: RepositoryContext,
  fields: { head: string; fork: Pull["fork"]; base: string; title: string; body?: string | null },
) {
  const { world, repository, sender } = context;
  return changeRepository(context, async (events) => {
    const tips = await openableTips(context, fields.head, fields.base, fields.fork);
    const pull: Pull = {
      id: world.nextId(),
      number: repository.pulls.length + 1,
      title: fields.title,
      body: fields.body ?? null,
      author: sender,
      head: { ref: fields.head, sha: tips.head },
      fork: fields.fork,
      base: { ref: fields.base, sha: tips.base },
      createdAt: timestamp(),
      updatedAt: timestamp(),
      closedAt: null,
      merge: null,
    };
    await moveHead(context, pull, tips);
    repository.pulls.push(pull);
    events.push(...pullEvent(context, pull, { action: "opened" }));
    return pull;
  });
}

export function editPull(
  context: RepositoryContext,
  pull: Pull,
  edits: { state?: "open" | "closed"; base?: string; title?: string; body?: string | null },
): Promise<void> {
  return changeRepository(context, async (events) => {
    if (edits.state === "open" && pull.closedAt) {
      if (pull.merge) throw new HttpError(422, "A merged pull request cannot be reopened");
      await moveHead(context, pull, await openableTips(context, pull.head.ref, pull.base.ref, pull.fork));
      pull.closedAt = null;
      events.push(...pullEvent(context, pull, { action: "reopened" }));
    }
    if (edits.base !== undefined && edits.base !== pull.base.ref) {
      if (pull.closedAt) throw new HttpError(422, "Cannot change the base branch of a closed pull request");
      const changes = { base: { ref: { from: pull.base.ref }, sha: { from: pull.base.sha } } };
      await moveHead(context, pull, await openableTips(context, pull.head.ref, edits.base, pull.fork));
      pull.base.ref = edits.base;
      events.push(...pullEvent(context, pull, { action: "edited", changes }));
    }
    pull.title = edits.title ?? pull.title;
    if (edits.body !== undefined) pull.body = edits.body;
    if (edits.state === "closed" && !pull.closedAt) events.push(...markClosed(context, pull, null));
  });
}
