import { readCatchUp, saveCatchUp } from "../../db/catch-up-queries.ts";
import { dropEqualJobs } from "../../db/job-queries.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { VERIFIER_VERSION } from "../../domain/citation.ts";
import { mustWait } from "../../github/failures.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";
import { followPush } from "../facts/follow-push.ts";
import { findRepository } from "../repositories/open-repository.ts";
import { isVerifiedAt, loadRepository } from "../repositories/repository.ts";
import { IN_BULK, mayLearn, requestReading } from "../repositories/request-learning.ts";
import { syncInstallation } from "../repositories/sync-installation.ts";

/** Replicas that start one after another do not each compare everything. */
const FRESH_MS = 5 * 60_000;
/** Allows for clock skew, and for a delay before GitHub lists a push. */
const PUSH_LAG_MS = 5 * 60_000;
const BATCH_SIZE = 100;
/**
 * The share of the rate limit kept for permissions, replies and checks. Backfills stop earlier, so they cannot starve
 * this.
 */
const RESERVED_SHARE = 0.25;
const NO_COMMIT = "0".repeat(40);

/** Compares Ibid with GitHub: one job for each installation, and from there one for each branch that may have moved. */
export async function reconcile(context: Context, job: JobData["reconcile"], attempt: Attempt): Promise<void> {
  if (job.repositoryId) return reconcileHead(context, BigInt(job.repositoryId));
  await dropEqualJobs(context.db, "reconcile", attempt.jobId);
  if (job.installationId) return reconcileInstallation(context, BigInt(job.installationId));
  await queueInstallations(context, job.force ?? false);
}

async function queueInstallations(context: Context, force: boolean): Promise<void> {
  const { db, queue, clock } = context;
  const accounts = await db.account.findMany({ select: { installationId: true, login: true } });
  const known = new Map(accounts.map(({ installationId, login }) => [installationId, login]));
  const installations = await context.github.installations();
  const served = new Map(
    installations.filter(({ account }) => serves(context, account.login)).map(({ id, account }) => [id, account.login]),
  );
  const { progress } = await readCatchUp(db);
  for (const id of new Set([...known.keys(), ...served.keys()])) {
    if (id === null) continue;
    const key = `installation ${id}` as const;
    const isFresh = +clock.now() - Date.parse(progress[key]?.at ?? "") < FRESH_MS;
    if (!force && isFresh && known.get(id) === served.get(id)) continue;
    await db.$transaction((tx) => queue.add(tx, "reconcile", key, { installationId: `${id}` }));
    queue.wake("reconcile");
  }
  await saveCatchUp(db, {}, { reconciledAt: clock.now() });
}

async function reconcileInstallation(context: Context, installationId: bigint): Promise<void> {
  const { db } = context;
  const key = `installation ${installationId}` as const;
  // Invalidate cached roles, in case a membership webhook was missed.
  await db.account.updateMany({ where: { installationId }, data: { accessVersion: { increment: 1 } } });
  const seenUntil = (await readCatchUp(db)).progress[key]?.pushesSeenUntil;
  const installation = seenUntil && (await context.github.installation(installationId));
  if (installation && serves(context, installation.account.login)) await requireSpareRequests(context, installationId);

  const pushesSeenUntil = new Date(Date.now() - PUSH_LAG_MS).toISOString();
  const repositories = await syncInstallation(context, installationId);
  const pushedTo = (repositories ?? []).filter(({ pushedAt }) => !pushedAt || pushedAt >= new Date(seenUntil ?? 0));
  const where = {
    owner: { installationId },
    slug: { not: null },
    factCount: { gt: 0 },
    verifiedCommit: { not: null },
    verifierVersion: { not: VERIFIER_VERSION },
  };
  await notePushes(context, [...pushedTo, ...(await db.repository.findMany({ where, select: { id: true } }))]);
  await saveCatchUp(db, { [key]: repositories && { at: context.clock.now().toISOString(), pushesSeenUntil } });
}

async function requireSpareRequests(context: Context, installationId: bigint): Promise<void> {
  const budget = await context.github.rateLimit({ installationId });
  if (budget && budget.remaining < budget.limit * RESERVED_SHARE) throw mustWait(budget.resetInSeconds);
}

/** Their refs may have moved without a webhook. Only unarchived ones with facts or a reading get a job. */
async function notePushes(context: Context, repositories: { id: bigint }[]): Promise<void> {
  const { db, queue } = context;
  for (let start = 0; start < repositories.length; start += BATCH_SIZE) {
    const id = { in: repositories.slice(start, start + BATCH_SIZE).map((repository) => repository.id) };
    await db.repository.updateMany({ where: { id }, data: { refsVersion: { increment: 1 } } });
    const where = { id, archived: false, OR: [{ factCount: { gt: 0 } }, { reading: { queued: false } }] };
    const rows = await db.repository.findMany({ where, select: { id: true } });
    await db.$transaction(async (tx) => {
      for (const row of rows)
        await queue.add(tx, "reconcile", `repository ${row.id}`, { repositoryId: `${row.id}` }, IN_BULK);
    });
  }
  queue.wake("reconcile");
}

/** Asks GitHub for the default branch's head, and handles it as a push if it has moved. */
async function reconcileHead(context: Context, id: bigint): Promise<void> {
  const { db } = context;
  const known = await loadRepository(context, { id });
  if (!known) return;
  await requireSpareRequests(context, known.installationId);
  const head = await context.github.branchHead(known, known.defaultBranch);
  if (!head) return;
  const reading = await db.reading.findUnique({ where: { repositoryId: id } });
  const verdictsLag = known.factCount > 0 && !isVerifiedAt(known, head);
  const readingLags = mayLearn(known) && reading?.commit !== head;
  if (!verdictsLag && !readingLags) return;

  await db.repository.update({ where: { id }, data: { refsVersion: { increment: 1 } } });
  const repository = await findRepository(context, id);
  if (!repository) return;
  const push = { ref: `refs/heads/${repository.defaultBranch}`, before: known.verifiedCommit ?? NO_COMMIT };
  if (verdictsLag) await followPush(context, repository, push);
  if (readingLags) await requestReading(context, id);
}
