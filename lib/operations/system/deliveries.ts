import { missedId } from "../../db/missed-queries.ts";
import { type EnterpriseName, linkEnterprise } from "../accounts/link-enterprise.ts";
import type { Context } from "../context.ts";

interface IncomingDelivery {
  id: string;
  event: string;
  body: Uint8Array;
  installationId: bigint | undefined;
  repositoryId: bigint | undefined;
  enterprise: EnterpriseName | undefined;
  movesRefs: boolean;
  changesAccess: boolean;
}

/**
 * Stores a delivery and its job in one transaction, once for each id. It raises the cache versions there too, so the
 * next request sees the event even if the job is delayed.
 */
export async function acceptDelivery(context: Context, delivery: IncomingDelivery): Promise<void> {
  const { body, repositoryId, movesRefs, ...columns } = delivery;
  const { id, installationId, enterprise } = columns;
  const row = {
    ...columns,
    sealedBody: context.keyring.seal(body),
    receivedAt: context.clock.now(),
    jobKey: repositoryId ? `repository ${repositoryId}` : `installation ${installationId}`,
    movesRefsOf: movesRefs ? repositoryId : undefined,
  };
  // Goes ahead of jobs, since GitHub times out after ten seconds and does not retry.
  const stored = await context.queue.aheadOfJobs(() => context.hot.storeDelivery(row));
  context.queue.wake("delivery");
  // Skipped for redeliveries, which may be days old and name an enterprise that the organization has left.
  if (stored === "other enterprise" && installationId && enterprise && !(await firstSentAt(context, id)))
    await linkEnterprise(context, installationId, enterprise);
}

export type EventHandler = (event: { id: string; name: string; payload: unknown }) => Promise<void>;

/** The body is kept only until the job ends or is given up. */
export async function processDelivery(
  context: Context,
  id: string,
  attempt: { last: boolean },
  handle: EventHandler,
): Promise<void> {
  const delivery = await context.db.delivery.findUnique({ where: { id } });
  if (!delivery?.sealedBody) return;
  const finish = (state: "handled" | "failed") =>
    context.db.delivery.update({ where: { id }, data: { state, sealedBody: null } });
  try {
    await handle({ id, name: delivery.event, payload: JSON.parse(context.keyring.open(delivery.sealedBody)) });
  } catch (error) {
    if (attempt.last) await finish("failed");
    throw error;
  }
  await finish("handled");
}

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
