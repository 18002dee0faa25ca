import { readCatchUp, saveCatchUp } from "../../db/catch-up-queries.ts";
import { dropEqualJobs } from "../../db/job-queries.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";
import { syncInstallation } from "../repositories/sync-installation.ts";
import { notePushes, reconcileHead, requireSpareRequests } from "./reconcile-heads.ts";

/** Replicas that start one after another do not each compare everything. */
const FRESH_MS = 5 * 60_000;
/** Allows for clock skew, and for a delay before GitHub lists a push. */
const PUSH_LAG_MS = 5 * 60_000;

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
  await notePushes(context, pushedTo);
  await saveCatchUp(db, { [key]: repositories && { at: context.clock.now().toISOString(), pushesSeenUntil } });
}
