import { IbidError } from "../../base/errors.ts";
import type { FailedJob } from "../../db/generated/client.ts";
import { retryJobNow } from "../../db/job-queries.ts";
import { MISSED, SETTLED } from "../../db/missed-queries.ts";
import type { JobData, JobName } from "../../db/queue.ts";
import type { Actor } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { requireOperator } from "../accounts/operators.ts";
import type { Context } from "../context.ts";
import { askForDelivery, askForMissed, GONE } from "./ask-again.ts";
import { keepsFailing } from "./list-failed-jobs.ts";
import { tidyFailedJobs } from "./tidy-failed-jobs.ts";

async function openFailedJob(context: Context, actor: Actor, id: string): Promise<FailedJob> {
  requireOperator(context, actor);
  // First record jobs that the queue has just given up, or they would reappear after the retry.
  await tidyFailedJobs(context);
  const failed = isId(id) && (await context.db.failedJob.findFirst({ where: { id, ...keepsFailing } }));
  if (!failed) throw new IbidError("not_found", "No failing job has this id. It may have succeeded since.");
  return failed;
}

export async function retryJob(context: Context, actor: Actor, id: string): Promise<void> {
  const failed = await openFailedJob(context, actor, id);
  const name = failed.name as JobName;
  if (failed.name === MISSED) {
    if (!(await askForMissed(context, failed))) throw new IbidError("conflict", GONE);
  } else if (!failed.givenUp && (await retryJobNow(context.db, name, id))) {
    await context.db.failedJob.updateMany({ where: { id }, data: { retriedAt: context.clock.now() } });
    context.queue.wake(name);
  } else if (name === "delivery") {
    if (!(await askForDelivery(context, failed))) throw new IbidError("conflict", GONE);
  } else await queueAgain(context, name, failed);
  context.log.info({ job: failed.name, id, operator: actor.login }, "an operator retried a job");
}

async function queueAgain(context: Context, name: JobName, { id, key, data }: FailedJob): Promise<void> {
  if (name === "reply") await requireReplyText(context, data as JobData["reply"]);
  await context.db.$transaction(async (tx) => {
    if ((await tx.failedJob.deleteMany({ where: { id } })).count === 0) return;
    if (name === "backfill") {
      const { repositoryId, runId } = data as JobData["backfill"];
      const where = { repositoryId: BigInt(repositoryId), runId, state: "failed" } as const;
      await tx.backfill.updateMany({ where, data: { state: "running" } });
    }
    await context.queue.add(tx, name, key, data as JobData[JobName]);
  });
  context.queue.wake(name);
}

async function requireReplyText(context: Context, { repositoryId, kind, commentId }: JobData["reply"]): Promise<void> {
  const where = { repositoryId: BigInt(repositoryId), kind, commentId: BigInt(commentId), sealedReply: { not: null } };
  if ((await context.db.command.count({ where })) > 0) return;
  throw new IbidError(
    "conflict",
    "The reply's text was erased when its job was given up. The command itself was carried out, so dismiss this.",
  );
}

/** A job that is still being tried goes on, and is listed again if it fails again. */
export async function dismissJob(context: Context, actor: Actor, id: string): Promise<void> {
  const { name } = await openFailedJob(context, actor, id);
  const { failedJob } = context.db;
  await (name === MISSED
    ? failedJob.updateMany({ where: { id }, data: { name: SETTLED } })
    : failedJob.deleteMany({ where: { id } }));
  context.log.info({ job: name, id, operator: actor.login }, "an operator dismissed a job");
}
