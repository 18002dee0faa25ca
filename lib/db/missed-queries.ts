import type { Tx } from "./database.ts";
import type { FailedJob } from "./generated/client.ts";

// A webhook that GitHub could not deliver is a FailedJob row. `failedAt` is when it was first sent, `key` is the id of
// that attempt, and `attempts` and `retriedAt` record Ibid's redelivery requests.

export const MISSED = "webhook";
/** A missed webhook that arrived or was dismissed. The row is kept for its date, and so that it is not reported again. */
export const SETTLED = "settled webhook";

export const missedId = (guid: string) => `webhook-${guid}`;

/** Zero-padded, so that it sorts numerically as text. */
export const attemptKey = (id: bigint) => `${id}`.padStart(20, "0");

export interface MissedData {
  deliveryId: string;
  event: string;
  repositoryId?: string;
  /** The key of its latest attempt. */
  latest: string;
  /** A redelivery was requested, and GitHub's log shows no result yet. */
  awaited?: true;
}

export type Miss = Pick<FailedJob, "id" | "key" | "cause" | "givenUp" | "failedAt"> & { data: MissedData };

/** Upserts missed deliveries: the earliest attempt sets the date, and the latest the cause. Returns the new rows' ids. */
export async function upsertMissedDeliveries(db: Tx, misses: Miss[]): Promise<Set<string>> {
  const rows = await db.$queryRaw<{ id: string; inserted: boolean }[]>`
    INSERT INTO "FailedJob" AS known (id, name, key, data, attempts, cause, "givenUp", "failedAt")
    SELECT DISTINCT ON (id) id, ${MISSED}, min(key) OVER same, data, 0, cause, "givenUp", min("failedAt") OVER same
    FROM jsonb_to_recordset(${JSON.stringify(misses)}::jsonb)
      AS miss(id text, key text, data jsonb, cause text, "givenUp" boolean, "failedAt" timestamptz)
    WINDOW same AS (PARTITION BY id) ORDER BY id, miss.key DESC
    ON CONFLICT (id) DO UPDATE SET
      key = least(known.key, excluded.key),
      "failedAt" = least(known."failedAt", excluded."failedAt"),
      (data, cause, "givenUp") = (
        SELECT * FROM (VALUES
          (known.data, known.cause, known."givenUp"),
          (excluded.data, excluded.cause, excluded."givenUp" OR known."givenUp")) AS version(data, cause, ended)
        ORDER BY version.data->>'latest' DESC, version.data = known.data DESC LIMIT 1)
    RETURNING id, xmax = 0 AS inserted`;
  return new Set(rows.filter(({ inserted }) => inserted).map(({ id }) => id));
}

export async function settleArrivals(db: Tx): Promise<void> {
  await db.$executeRaw`
    UPDATE "FailedJob" SET name = ${SETTLED}
    WHERE name = ${MISSED} AND EXISTS (SELECT FROM "Delivery" WHERE "Delivery".id = data->>'deliveryId')`;
}

/**
 * Oldest first. In seconds, `pauses` is the backoff after each redelivery request, and `timeout` the wait for its
 * result.
 */
export function dueRedeliveries(db: Tx, now: Date, pauses: number[], timeout: number, limit: number) {
  return db.$queryRaw<FailedJob[]>`
    SELECT * FROM "FailedJob" WHERE name = ${MISSED} AND NOT "givenUp" AND ("retriedAt" IS NULL OR
      "retriedAt" + interval '1 second' * greatest(
        (${pauses}::int[])[attempts], CASE WHEN data->>'awaited' IS NULL THEN 0 ELSE ${timeout}::int END) <= ${now})
    ORDER BY "failedAt", key LIMIT ${limit}`;
}
