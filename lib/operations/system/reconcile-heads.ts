import { mustWait } from "../../github/failures.ts";
import type { Context } from "../context.ts";
import { followPush } from "../facts/follow-push.ts";
import { findRepository } from "../repositories/open-repository.ts";
import { loadRepository } from "../repositories/repository.ts";
import { IN_BULK, mayLearn, requestReading } from "../repositories/request-learning.ts";

const BATCH_SIZE = 100;
/**
 * The share of the rate limit kept for permissions, replies and checks. Backfills stop earlier, so they cannot starve
 * this.
 */
const RESERVED_SHARE = 0.25;
const NO_COMMIT = "0".repeat(40);

export async function requireSpareRequests(context: Context, installationId: bigint): Promise<void> {
  const budget = await context.github.rateLimit({ installationId });
  if (budget && budget.remaining < budget.limit * RESERVED_SHARE) throw mustWait(budget.resetInSeconds);
}

/** Their refs may have moved without a webhook. Only those with facts or a reading get a job. */
export async function notePushes(context: Context, repositories: { id: bigint }[]): Promise<void> {
  const { db, queue } = context;
  for (let start = 0; start < repositories.length; start += BATCH_SIZE) {
    const id = { in: repositories.slice(start, start + BATCH_SIZE).map((repository) => repository.id) };
    await db.repository.updateMany({ where: { id }, data: { refsVersion: { increment: 1 } } });
    const where = { id, OR: [{ factCount: { gt: 0 } }, { reading: { queued: false } }] };
    const rows = await db.repository.findMany({ where, select: { id: true } });
    await db.$transaction(async (tx) => {
      for (const row of rows)
        await queue.add(tx, "reconcile", `repository ${row.id}`, { repositoryId: `${row.id}` }, IN_BULK);
    });
  }
  queue.wake("reconcile");
}

/** Asks GitHub for the default branch's head, and handles it as a push if it has moved. */
export async function reconcileHead(context: Context, id: bigint): Promise<void> {
  const { db } = context;
  const known = await loadRepository(context, { id });
  if (!known) return;
  await requireSpareRequests(context, known.installationId);
  const head = await context.github.branchHead(known, known.defaultBranch);
  if (!head) return;
  const reading = await db.reading.findUnique({ where: { repositoryId: id } });
  const verdictsLag = known.factCount > 0 && known.verifiedCommit !== head;
  const readingLags = mayLearn(known) && reading?.commit !== head;
  if (!verdictsLag && !readingLags) return;

  await db.repository.update({ where: { id }, data: { refsVersion: { increment: 1 } } });
  const repository = await findRepository(context, id);
  if (!repository) return;
  const push = { ref: `refs/heads/${repository.defaultBranch}`, before: known.verifiedCommit ?? NO_COMMIT };
  if (verdictsLag) await followPush(context, repository, push);
  if (readingLags) await requestReading(context, id);
}
