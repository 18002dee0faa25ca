import type pg from "pg";
import { groupCommit } from "../base/group-commit.ts";
import { preparedIfAllowed } from "./prepared.ts";
import { isDatabaseUnreachable } from "./unreachable.ts";

export interface NewDelivery {
  id: string;
  event: string;
  sealedBody: Uint8Array;
  receivedAt: Date;
  /** Jobs with one key run one at a time. */
  jobKey: string;
  installationId: bigint | undefined;
  /** Raises the accessVersion of the installation's account. */
  changesAccess: boolean;
  /** The repository whose refsVersion rises. */
  movesRefsOf: bigint | undefined;
  enterprise: { id: bigint; slug: string } | undefined;
}

/** With `other enterprise`, it is stored and names an enterprise that its organization is not linked to. */
export type Stored = "stored" | "other enterprise" | "repeat";

type Row = { position: number; outcome: Stored };
type Outcome = Stored | "row locked";

const SHARED_BATCH = "shared";
const GROUP_BYTES = 4 * 2 ** 20;
const ROW_BYTES = 4096;

// The job's row is what pg-boss's `send` would write, which cannot be made part of another statement.
const statement = (lock: string) => `
  WITH given AS (
    SELECT * FROM json_to_recordset($1) AS given(id text, event text, "receivedAt" timestamptz, "jobKey" text, position int,
      "installationId" bigint, "changesAccess" boolean, "movesRefsOf" bigint, "enterpriseId" bigint, slug text, start int, length int)),
  accounts AS (SELECT id FROM "Account" WHERE "installationId" = ANY($3::bigint[]) ${lock}),
  repositories AS (SELECT id FROM "Repository" WHERE id = ANY($4::bigint[]) ${lock}),
  ready AS (
    SELECT * FROM given
    WHERE coalesce((SELECT id IN (TABLE accounts) FROM "Account" WHERE "changesAccess" AND "installationId" = given."installationId"), true)
      AND coalesce((SELECT id IN (TABLE repositories) FROM "Repository" WHERE id = "movesRefsOf"), true)),
  stored AS (
    INSERT INTO "Delivery" (id, event, "receivedAt", "sealedBody")
    SELECT id, event, "receivedAt", substring($2::bytea FROM start + 1 FOR length) FROM ready ORDER BY id
    ON CONFLICT (id) DO UPDATE
      SET event = excluded.event, state = 'waiting', "receivedAt" = excluded."receivedAt", "sealedBody" = excluded."sealedBody"
      WHERE "Delivery".state = 'failed'
    RETURNING id),
  news AS (SELECT * FROM ready WHERE id IN (TABLE stored)),
  jobs AS (
    INSERT INTO pgboss.job_common (name, data, singleton_key, created_on, keep_until, policy, retry_limit, retry_delay,
      retry_backoff, retry_delay_max, expire_seconds, deletion_seconds, heartbeat_seconds)
    SELECT name, jsonb_build_object('deliveryId', news.id), "jobKey", now() + position * interval '1 microsecond',
      now() + retention_seconds * interval '1 second', policy, retry_limit, retry_delay,
      retry_backoff, retry_delay_max, expire_seconds, deletion_seconds, heartbeat_seconds
    FROM news LEFT JOIN pgboss.queue ON name = 'delivery'),
  access AS (
    UPDATE "Account" SET "accessVersion" = "accessVersion" + 1
    WHERE "installationId" = ANY(ARRAY(SELECT "installationId" FROM news WHERE "changesAccess"))),
  refs AS (UPDATE "Repository" SET "refsVersion" = "refsVersion" + 1 WHERE id = ANY(ARRAY(SELECT "movesRefsOf" FROM news)))
  SELECT position, CASE
    WHEN id NOT IN (TABLE stored) THEN 'repeat'
    WHEN slug IS NOT NULL AND (
      SELECT a.type = 'organization' AND (e.id, e.slug) IS DISTINCT FROM (ready."enterpriseId", ready.slug)
      FROM "Account" a LEFT JOIN "Enterprise" e ON e.id = a."enterpriseId" WHERE a."installationId" = ready."installationId")
    THEN 'other enterprise'
    ELSE 'stored' END AS outcome
  FROM ready`;

const skippingLocked = statement("FOR NO KEY UPDATE SKIP LOCKED");
const waitingForLocks = statement("FOR NO KEY UPDATE");

/**
 * One statement stores all the deliveries that have arrived together, each with its job and its version counters. One that
 * had failed is queued again. One whose counter's row is locked waits in a separate batch, and so delays no other.
 */
export function createDeliveryStore(pool: pg.Pool): (delivery: NewDelivery) => Promise<Stored> {
  const storeSkippingLocked = preparedIfAllowed<Row>(pool, "store deliveries", skippingLocked);
  const store = groupCommit<NewDelivery, Outcome>({
    async write(deliveries, lane) {
      const ids = deliveries.map(({ id }) => id);
      const firsts = deliveries.filter(({ id }, index) => ids.indexOf(id) === index);
      const values = parametersOf(firsts);
      const { rows } = await (lane === SHARED_BATCH
        ? storeSkippingLocked(values)
        : pool.query<Row>(waitingForLocks, values));
      const outcomes = new Map(rows.map(({ position, outcome }) => [firsts[position]?.id, outcome]));
      return ids.map((id) => outcomes.get(id) ?? "row locked");
    },
    weightOf: ({ sealedBody }) => ROW_BYTES + sealedBody.length,
    maxWeight: GROUP_BYTES,
    isGeneral: isDatabaseUnreachable,
  });
  return async (delivery) => {
    let outcome = await store(SHARED_BATCH, delivery);
    while (outcome === "row locked") outcome = await store(delivery.jobKey, delivery);
    return outcome;
  };
}

/** The bodies travel as one binary value. In an array they would be sent in hex, at twice the size. */
function parametersOf(deliveries: NewDelivery[]): unknown[] {
  let end = 0;
  const rows = deliveries.map(({ sealedBody: { length }, enterprise, ...fields }, position) => {
    end += length;
    return {
      ...fields,
      installationId: fields.installationId?.toString(),
      movesRefsOf: fields.movesRefsOf?.toString(),
      enterpriseId: enterprise?.id.toString(),
      slug: enterprise?.slug,
      position,
      start: end - length,
      length,
    };
  });
  return [
    JSON.stringify(rows),
    Buffer.concat(deliveries.map(({ sealedBody }) => sealedBody)),
    rows.flatMap(({ changesAccess, installationId }) => (changesAccess && installationId) || []),
    rows.flatMap(({ movesRefsOf }) => movesRefsOf ?? []),
  ];
}
