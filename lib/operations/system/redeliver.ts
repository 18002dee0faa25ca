import type { FailedJob } from "../../db/generated/client.ts";
import { dropEqualJobs } from "../../db/job-queries.ts";
import { dueRedeliveries, settleArrivals } from "../../db/missed-queries.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import type { Context } from "../context.ts";
import { askForDelivery, askForMissed } from "./ask-again.ts";
import { type EffectsOf, findMissed } from "./find-missed.ts";
import { requestRedelivery } from "./request-catch-up.ts";
import { waitAskedIn } from "./supervise-job.ts";
import { tidyFailedJobs } from "./tidy-failed-jobs.ts";

/** The backoff in seconds between requests for one delivery. The last is within GitHub's three days. */
const PAUSES = [10, 60, 600, 3600, 6 * 3600, 24 * 3600, 24 * 3600, 600];
const OUTCOME_TIMEOUT_SECONDS = 600;
const REQUESTS_PER_JOB = 500;
/** GitHub may no longer know a cursor that has failed so often. */
const ATTEMPTS_PER_CURSOR = 4;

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
