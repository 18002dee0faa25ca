import { addDays } from "../../base/clock.ts";
import type { FailedJob } from "../../db/generated/client.ts";
import { dropEqualJobs } from "../../db/job-queries.ts";
import { attemptKey, dueRedeliveries, missedId, SETTLED, settleArrivals } from "../../db/missed-queries.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import type { DeliveryAttempt } from "../../github/deliveries.ts";
import type { Context } from "../context.ts";
import { type EffectsOf, findMissed, LOG_LAG_MS } from "./find-missed.ts";
import { requestRedelivery } from "./request-catch-up.ts";
import { tidyFailedJobs, waitAskedIn } from "./supervise-job.ts";

/** The backoff in seconds between requests for one delivery. The last is within GitHub's three days. */
const PAUSES = [10, 60, 600, 3600, 6 * 3600, 24 * 3600, 24 * 3600, 600];
const OUTCOME_TIMEOUT_SECONDS = 600;
const REQUESTS_PER_JOB = 500;
/** GitHub may no longer know a cursor that has failed so often. */
const ATTEMPTS_PER_CURSOR = 4;
export const GONE = "GitHub no longer has this delivery. It keeps them for three days.";
const KEPT_DAYS = 3;
/** The pages to read within an operator's request. A job reads the rest. */
const PAGES_AT_ONCE = 10;

/** Asks GitHub again for the webhooks that never arrived, oldest first. */
export async function redeliver(context: Context, job: JobData["redeliver"], attempt: Attempt, effectsOf: EffectsOf) {
  const { db, clock } = context;
  if (job.failedJobId) {
    const failed = await db.failedJob.findUnique({ where: { id: job.failedJobId } });
    if (failed) await askForDelivery(context, failed, job.cursor);
    return;
  }
  await dropEqualJobs(db, "redeliver", attempt.jobId);
  await tidyFailedJobs(context);
  // The oldest is not known until the log has been read to its end.
  if (!(await findMissed(context, effectsOf, attempt.count > ATTEMPTS_PER_CURSOR))) return requestRedelivery(context);
  await settleArrivals(db);
  const due = await dueRedeliveries(db, clock.now(), PAUSES, OUTCOME_TIMEOUT_SECONDS, REQUESTS_PER_JOB);
  for (const missed of due) await askOrGiveUp(context, missed);
  if (due.length === 0) return;
  context.log.info({ count: due.length }, "went through webhooks that never arrived");
  await requestRedelivery(context, {}, { startAfter: due.length === REQUESTS_PER_JOB ? 0 : PAUSES[0] });
}

async function askOrGiveUp(context: Context, missed: FailedJob): Promise<void> {
  const update = (data: object) => context.db.failedJob.updateMany({ where: { id: missed.id }, data });
  if (missed.attempts >= PAUSES.length) {
    await update({ givenUp: true });
    return;
  }
  try {
    await askForMissed(context, missed);
  } catch (error) {
    // Move it to the back, so that a delivery which always fails does not block the rest.
    if (!waitAskedIn(error)) await update({ attempts: { increment: 1 }, retriedAt: context.clock.now() });
    throw error;
  }
}

/** Requests redelivery of a webhook that never arrived. False if GitHub no longer has it. */
export async function askForMissed(context: Context, { id, key, data }: FailedJob): Promise<boolean> {
  const retriedAt = context.clock.now();
  if (!(await context.github.redeliver(BigInt(key)))) return markAsGone(context, id);
  const asked = { attempts: { increment: 1 }, retriedAt, data: { ...(data as object), awaited: true } };
  await context.db.failedJob.updateMany({ where: { id }, data: asked });
  return true;
}

/** Requests redelivery of a webhook whose job was given up and whose body is deleted. False if GitHub no longer has it. */
export async function askForDelivery(context: Context, failed: FailedJob, from?: string): Promise<boolean> {
  const { db, clock } = context;
  const { deliveryId } = failed.data as { deliveryId: string };
  const delivery = await db.delivery.findUnique({ where: { id: deliveryId }, select: { receivedAt: true } });
  if (!delivery || delivery.receivedAt < addDays(clock.now(), -KEPT_DAYS)) return markAsGone(context, failed.id);
  const retriedAt = clock.now();
  // GitHub's log cannot be searched, only read from its newest entry on.
  const sentAfter = Date.now() - (+retriedAt - +delivery.receivedAt) - LOG_LAG_MS;
  const { attempt, cursor } = await searchLog(context, deliveryId, sentAfter, from);
  if (cursor) await requestRedelivery(context, { failedJobId: failed.id, cursor });
  else {
    if (attempt) await recordFirstSent(context, attempt, delivery.receivedAt);
    if (!attempt || !(await context.github.redeliver(attempt.id))) return markAsGone(context, failed.id);
  }
  await db.failedJob.updateMany({ where: { id: failed.id }, data: { retriedAt } });
  return true;
}

async function searchLog(context: Context, guid: string, sentAfter: number, from: string | undefined) {
  let cursor = from;
  for (let page = 0; page < PAGES_AT_ONCE; page++) {
    const { attempts, next } = await context.github.deliveries(cursor);
    const attempt = attempts.find((candidate) => candidate.guid === guid);
    if (attempt || !next || attempts.every(({ deliveredAt }) => +deliveredAt < sentAfter)) return { attempt };
    cursor = next;
  }
  return { cursor };
}

/** Records when it was first sent, which `firstSentAt` reads when it arrives again. */
function recordFirstSent(context: Context, { id, guid }: DeliveryAttempt, failedAt: Date) {
  const key = attemptKey(id);
  const miss = { id: missedId(guid), key, data: { deliveryId: guid, latest: key }, cause: "", givenUp: true, failedAt };
  return context.db.failedJob.createMany({ data: { ...miss, name: SETTLED, attempts: 1 }, skipDuplicates: true });
}

async function markAsGone(context: Context, id: string): Promise<false> {
  await context.db.failedJob.updateMany({ where: { id }, data: { givenUp: true, cause: GONE, retriedAt: null } });
  return false;
}
