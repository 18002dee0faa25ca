import type { Probot } from "probot";
import type { JobHandler, JobName } from "../db/queue.ts";
import { runCheck } from "../operations/checks/run-check.ts";
import { postReply } from "../operations/commands/post-reply.ts";
import type { Context } from "../operations/context.ts";
import { readRepository } from "../operations/learning/read-repository.ts";
import { runModelRechecks } from "../operations/learning/recheck-job.ts";
import { renewAllFacts } from "../operations/learning/renew-facts.ts";
import { runReview } from "../operations/learning/review-job.ts";
import { runBackfill } from "../operations/learning/run-backfill.ts";
import { sweepIfReaderIsNew, sweepRepositories } from "../operations/learning/sweep.ts";
import { type EventHandler, processDelivery } from "../operations/system/deliveries.ts";
import { purgeExpired } from "../operations/system/purge-expired.ts";
import { reconcile } from "../operations/system/reconcile.ts";
import { redeliver } from "../operations/system/redeliver.ts";
import { requireRoomToWrite, superviseJob } from "../operations/system/supervise-job.ts";
import { runExport } from "../operations/transfer/export-job.ts";
import { isTaken, takenEvents } from "./webhooks/events.ts";
import { registerHandlers } from "./webhooks/handlers.ts";

export async function startJobs(context: Context, probot: Probot): Promise<void> {
  await probot.load((app) => registerHandlers(app, context));
  const handle: EventHandler = (event) => probot.receive(event as Parameters<Probot["receive"]>[0]);
  const { queue } = context;
  const work = <Name extends JobName>(name: Name, concurrency: number, handler: JobHandler<Name>) =>
    queue.work(name, concurrency, (job, attempt) => superviseJob(context, name, attempt, () => handler(job, attempt)));
  const effectsOf = (event: string, action: unknown) => (isTaken(event, action) ? takenEvents[event] : null);
  await work("delivery", 4, ({ deliveryId }, attempt) => processDelivery(context, deliveryId, attempt, handle));
  await work("reply", 2, (job, attempt) =>
    requireRoomToWrite(context, job).then(() => postReply(context, job, attempt)),
  );
  await work("check", 3, (job, attempt) =>
    requireRoomToWrite(context, job).then(() => runCheck(context, job, attempt)),
  );
  await work("export", 1, (job, attempt) => runExport(context, job, attempt));
  await work("reading", 2, (job, attempt) => readRepository(context, job, attempt));
  await work("recheck", 2, (job, attempt) => runModelRechecks(context, job, attempt));
  await work("review", 2, (job, attempt) => runReview(context, job, attempt));
  await work("backfill", 2, (job, attempt) => runBackfill(context, job, attempt));
  await work("sweep", 1, (job) => sweepRepositories(context, job));
  await work("purge", 1, () => renewAllFacts(context).then(() => purgeExpired(context)));
  await work("redeliver", 1, (job, attempt) => redeliver(context, job, attempt, effectsOf));
  await work("reconcile", 2, (job, attempt) => reconcile(context, job, attempt));
  await queue.schedule("redeliver", "*/5 * * * *");
  await queue.schedule("reconcile", "37 * * * *");
  await queue.schedule("purge", "17 3 * * *");
  await queue.schedule("sweep", "47 3 * * *");
  await sweepIfReaderIsNew(context);
}
