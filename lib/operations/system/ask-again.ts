import { addDays } from "../../base/clock.ts";
import type { FailedJob } from "../../db/generated/client.ts";
import { attemptKey, missedId, SETTLED } from "../../db/missed-queries.ts";
import type { DeliveryAttempt } from "../../github/deliveries.ts";
import type { Context } from "../context.ts";
import { LOG_LAG_MS } from "./find-missed.ts";
import { requestRedelivery } from "./request-catch-up.ts";

export const GONE = "GitHub no longer has this delivery. It keeps them for three days.";

const KEPT_DAYS = 3;
/** The pages to read within an operator's request. A job reads the rest. */
const PAGES_AT_ONCE = 10;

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
    if (attempt) await noteAsLate(context, attempt, delivery.receivedAt);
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
function noteAsLate(context: Context, { id, guid }: DeliveryAttempt, failedAt: Date) {
  const key = attemptKey(id);
  const miss = { id: missedId(guid), key, data: { deliveryId: guid, latest: key }, cause: "", givenUp: true, failedAt };
  return context.db.failedJob.createMany({ data: { ...miss, name: SETTLED, attempts: 1 }, skipDuplicates: true });
}

async function markAsGone(context: Context, id: string): Promise<false> {
  await context.db.failedJob.updateMany({ where: { id }, data: { givenUp: true, cause: GONE, retriedAt: null } });
  return false;
}
