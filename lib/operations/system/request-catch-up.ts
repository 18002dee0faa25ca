import { setTimeout as delay } from "node:timers/promises";
import { isReconciling } from "../../db/job-queries.ts";
import { MISSED } from "../../db/missed-queries.ts";
import type { JobData, Timing } from "../../db/queue.ts";
import type { Actor } from "../../domain/access.ts";
import { requireOperator } from "../accounts/operators.ts";
import type { Context } from "../context.ts";

/** The key of scheduled jobs, so that these run one at a time with them. */
const AS_SCHEDULED = "";
const LONGEST_POLL_MS = 2000;

export async function requestRedelivery(context: Context, job: JobData["redeliver"] = {}, timing?: Timing) {
  await context.db.$transaction((tx) => context.queue.add(tx, "redeliver", AS_SCHEDULED, job, timing));
  context.queue.wake("redeliver");
}

async function requestReconciling(context: Context, force: boolean): Promise<void> {
  await context.db.$transaction((tx) => context.queue.add(tx, "reconcile", AS_SCHEDULED, force ? { force } : {}));
  context.queue.wake("reconcile");
}

/** Returns once any server has compared the installations. With `force`, also those that were compared just now. */
export async function catchUpAndWait(context: Context, { force }: { force: boolean }, closing?: AbortSignal) {
  await requestReconciling(context, force);
  for (let ms = 20; !closing?.aborted && (await isReconciling(context.db)); ms = Math.min(ms * 1.2, LONGEST_POLL_MS))
    await delay(ms, undefined, { signal: closing }).catch(() => undefined);
}

/** Lets an operator request missed webhooks now, without waiting for the schedule. */
export async function startCatchUp(context: Context, actor: Actor): Promise<void> {
  requireOperator(context, actor);
  await context.db.failedJob.updateMany({ where: { name: MISSED, givenUp: false }, data: { retriedAt: null } });
  await requestRedelivery(context);
  await requestReconciling(context, true);
}
