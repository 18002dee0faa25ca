import type { Probot } from "probot";
import { runCheck } from "../operations/checks/run-check.ts";
import type { Context } from "../operations/context.ts";
import { type EventHandler, processDelivery } from "../operations/deliveries/process-delivery.ts";
import { runExport } from "../operations/exports/run-export.ts";
import { readRepository } from "../operations/learning/read-repository.ts";
import { renewAllFacts } from "../operations/learning/renew-facts.ts";
import { sweepRepositories } from "../operations/learning/sweep.ts";
import { purgeExpired } from "../operations/memories/purge-expired.ts";
import { postReply } from "../operations/pulls/post-reply.ts";
import { runBackfill } from "../operations/reviews/run-backfill.ts";
import { runReview } from "../operations/reviews/run-review.ts";
import { registerHandlers } from "./webhooks/handlers.ts";

export async function startJobs(context: Context, probot: Probot): Promise<void> {
  await probot.load((app) => registerHandlers(app, context));
  const handle: EventHandler = (event) => probot.receive(event as Parameters<Probot["receive"]>[0]);
  const { queue } = context;
  await queue.work("delivery", 4, ({ deliveryId }, attempt) => processDelivery(context, deliveryId, attempt, handle));
  await queue.work("reply", 2, (job, attempt) => postReply(context, job, attempt));
  await queue.work("check", 3, (job, attempt) => runCheck(context, job, attempt));
  await queue.work("export", 1, (job, attempt) => runExport(context, job, attempt));
  await queue.work("reading", 2, (job, attempt) => readRepository(context, job, attempt));
  await queue.work("review", 2, (job, attempt) => runReview(context, job, attempt));
  await queue.work("backfill", 2, (job, attempt) => runBackfill(context, job, attempt));
  await queue.work("sweep", 1, (job) => sweepRepositories(context, job));
  await queue.work("purge", 1, () => renewAllFacts(context).then(() => purgeExpired(context)));
  await queue.schedule("purge", "17 3 * * *");
  await queue.schedule("sweep", "47 3 * * *");
}
