import { missedId } from "../../db/missed-queries.ts";
import type { Context } from "../context.ts";

/** When GitHub first sent a redelivered webhook. Null for one that came on time. */
export async function firstSentAt(context: Context, deliveryId: string): Promise<Date | null> {
  const row = await context.db.failedJob.findUnique({
    where: { id: missedId(deliveryId) },
    select: { failedAt: true },
  });
  return row?.failedAt ?? null;
}

/** The latest moment at which a delivery's event can have happened. GitHub's log has whole seconds. */
export async function happenedBy(context: Context, deliveryId: string): Promise<Date> {
  const sentAt = await firstSentAt(context, deliveryId);
  if (sentAt) return new Date(sentAt.getTime() + 999);
  const where = { id: deliveryId };
  return (await context.db.delivery.findUniqueOrThrow({ where, select: { receivedAt: true } })).receivedAt;
}
