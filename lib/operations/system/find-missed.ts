import { readCatchUp, saveCatchUp } from "../../db/catch-up-queries.ts";
import { attemptKey, MISSED, type Miss, missedId, SETTLED, upsertMissedDeliveries } from "../../db/missed-queries.ts";
import type { DeliveryAttempt } from "../../github/deliveries.ts";
import type { Context } from "../context.ts";

/** The cache versions that an event raises; null for an event that Ibid ignores. */
export type EffectsOf = (event: string, action: string | null) => { movesRefs: boolean; changesAccess: boolean } | null;

/** GitHub lists a delivery attempt only after it has ended, and with some delay. */
export const LOG_LAG_MS = 5 * 60_000;
const PAGES_PER_JOB = 200;
/** These statuses mean that the delivery itself is invalid, so a redelivery would fail too. */
const HOPELESS_STATUSES = [400, 413, 415, 422];

/** Reads GitHub's delivery log back to the last scan, and records missed webhooks. False if pages remain. */
export async function findMissed(context: Context, effectsOf: EffectsOf, bypassCache: boolean): Promise<boolean> {
  const { deliveriesSeenUntil, progress } = await readCatchUp(context.db);
  const since = (deliveriesSeenUntil?.getTime() ?? 0) - LOG_LAG_MS;
  let scan = bypassCache ? null : progress.scan;
  const acknowledged = new Set<string>();
  for (let page = 0; page < PAGES_PER_JOB; page++) {
    const { attempts, next } = await context.github.deliveries(scan?.cursor);
    const taken = attempts.filter(
      ({ event, action, deliveredAt }) => +deliveredAt >= since && effectsOf(event, action),
    );
    const successes = taken.filter(({ succeeded }) => succeeded).map(({ guid }) => guid);
    for (const guid of successes) acknowledged.add(guid);
    const where = { id: { in: successes.map(missedId) }, name: MISSED };
    await context.db.failedJob.updateMany({ where, data: { name: SETTLED } });
    const failures = taken.filter(({ guid }) => !acknowledged.has(guid));
    if (failures.length > 0) await recordFailures(context, failures, effectsOf);

    const newest = scan?.newest ?? attempts[0]?.deliveredAt.toISOString();
    scan =
      next && newest && attempts.some(({ deliveredAt }) => +deliveredAt >= since) ? { cursor: next, newest } : null;
    await saveCatchUp(context.db, { scan }, { deliveriesSeenUntil: !scan && newest ? new Date(newest) : undefined });
    if (!scan) return true;
  }
  return false;
}

async function recordFailures(context: Context, failures: DeliveryAttempt[], effectsOf: EffectsOf): Promise<void> {
  const { db } = context;
  // Ibid may have stored one and then died before it answered.
  const stored = await db.delivery.findMany({
    where: { id: { in: failures.map(({ guid }) => guid) } },
    select: { id: true },
  });
  const absent = failures.filter(({ guid }) => !stored.some(({ id }) => id === guid));
  const inserted = await upsertMissedDeliveries(db, absent.map(toMiss));
  const missed = absent.filter(({ guid }) => inserted.has(missedId(guid)));
  // Invalidate the caches now, since the redeliveries may be slow or never come.
  const idsOf = (effect: "movesRefs" | "changesAccess", field: "repositoryId" | "installationId") =>
    new Set(missed.flatMap((miss) => (effectsOf(miss.event, miss.action)?.[effect] && miss[field]) || []));
  for (const id of idsOf("movesRefs", "repositoryId"))
    await db.repository.updateMany({ where: { id }, data: { refsVersion: { increment: 1 } } });
  for (const installationId of idsOf("changesAccess", "installationId"))
    await db.account.updateMany({ where: { installationId }, data: { accessVersion: { increment: 1 } } });
}

function toMiss({ id, guid, event, repositoryId, status, statusCode, deliveredAt }: DeliveryAttempt): Miss {
  return {
    id: missedId(guid),
    key: attemptKey(id),
    data: { deliveryId: guid, event, repositoryId: repositoryId?.toString(), latest: attemptKey(id) },
    cause: `GitHub could not deliver it: ${status.slice(0, 100)}.`,
    givenUp: HOPELESS_STATUSES.includes(statusCode),
    failedAt: deliveredAt,
  };
}
