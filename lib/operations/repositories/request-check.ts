import type { Tx } from "../../db/database.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { JobData } from "../../db/queue.ts";
import type { Context } from "../context.ts";
import { keysOfChangedFacts, type WatchedFact } from "./check-watch-keys.ts";

/** `headCommit` comes from the webhook. The job asks GitHub for the current head. */
export async function requestCheck(context: Context, repositoryId: bigint, pullNumber: number, headCommit: string) {
  await context.db.$transaction(async (tx) => {
    const where = { repositoryId_pullNumber: { repositoryId, pullNumber } };
    const earlier = await tx.pullCheck.findUnique({ where, select: { headCommit: true } });
    await tx.pullCheck.upsert({
      where,
      create: { repositoryId, pullNumber, headCommit, requests: 1 },
      update: { headCommit, requests: { increment: 1 } },
      select: { pullNumber: true },
    });
    await queueCheck(context, tx, repositoryId, headCommit);
    // Another pull request may stay behind on that commit, with a check that speaks of this one too.
    if (earlier && earlier.headCommit !== headCommit) await queueCheck(context, tx, repositoryId, earlier.headCommit);
  });
  context.queue.wake("check");
}

/** For a re-run on GitHub, which waits for an update even if the result is the same. */
export async function requestRerun(context: Context, repositoryId: bigint, headCommit: string): Promise<void> {
  await context.db.$transaction((tx) => queueCheck(context, tx, repositoryId, headCommit, { rerun: true }));
  context.queue.wake("check");
}

export type MergeGroup = NonNullable<JobData["check"]["group"]>;

/** A merge group watches no facts: the queue acts on its first result. */
export async function requestGroupCheck(context: Context, repositoryId: bigint, headCommit: string, group: MergeGroup) {
  await context.db.$transaction((tx) => queueCheck(context, tx, repositoryId, headCommit, { group }));
  context.queue.wake("check");
}

/** False for a pull request that was opened before the App was installed, and has not changed since. */
export async function wasCheckRequested(context: Context, repositoryId: bigint, pullNumber: number): Promise<boolean> {
  return (await context.db.pullCheck.count({ where: { repositoryId, pullNumber } })) > 0;
}

/** Queues the checks that watch these facts. True if it queued a job. */
export function recheckFacts(context: Context, tx: Tx, repositoryId: bigint, facts: WatchedFact[]): Promise<boolean> {
  return recheck(context, tx, repositoryId, { watched: { hasSome: keysOfChangedFacts(repositoryId, facts) } });
}

export async function recheckRepository(context: Context, repositoryId: bigint): Promise<void> {
  await context.db.$transaction((tx) => recheck(context, tx, repositoryId, {}));
  context.queue.wake("check");
}

async function recheck(context: Context, tx: Tx, repositoryId: bigint, where: Prisma.PullCheckWhereInput) {
  // Rows that already wait are written too: their locks keep that job from starting before this change has committed.
  const pulls = await tx.pullCheck.updateManyAndReturn({
    where: { repositoryId, ...where },
    data: { requests: { increment: 1 } },
    select: { headCommit: true, requests: true },
  });
  const heads = new Set(pulls.filter(({ requests }) => requests === 1).map(({ headCommit }) => headCommit));
  for (const headCommit of heads) await queueCheck(context, tx, repositoryId, headCommit);
  return heads.size > 0;
}

/** Jobs with one key run one at a time, which ensures one check run for each commit. */
function queueCheck(
  context: Context,
  tx: Tx,
  repositoryId: bigint,
  headCommit: string,
  options: Partial<Pick<JobData["check"], "rerun" | "group">> = {},
) {
  const job = { repositoryId: `${repositoryId}`, headCommit, rerun: false, ...options };
  return context.queue.add(tx, "check", `commit ${repositoryId} ${headCommit}`, job);
}
