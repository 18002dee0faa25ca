import { type UsageClient, type UsageFigure, type UsageMoment, usageFigures } from "../domain/usage.ts";
import { type Repositories, repositoryIdsOf } from "./count-queries.ts";
import type { Tx } from "./database.ts";
import { Prisma } from "./generated/client.ts";

const { sql, join, raw } = Prisma;

/** Ids are strings, for JSON. A memory counts only if it is approved, and the repository's fact or the person's preference. */
export interface MemoryCount {
  id: string;
  repositoryId?: string;
  userId?: string;
  day: number;
  moment: UsageMoment;
  client: UsageClient;
  deliveries: number;
  lastAt: Date;
}

export type RepositoryCount = { repositoryId: string; day: number } & Record<UsageFigure, number>;

const figures = usageFigures.map((name) => raw(`"${name}"`));

/**
 * Adds to the counts in one statement. Rows are written in key order, and a memory that is being deleted is skipped,
 * so it deadlocks neither with another replica nor with a delete.
 */
export async function addUsage(db: Tx, memories: MemoryCount[], repositories: RepositoryCount[]): Promise<void> {
  await db.$executeRaw`
    WITH given AS MATERIALIZED (
      SELECT g.*, m."repositoryId" AS holder FROM json_to_recordset(${JSON.stringify(memories)}::json)
        AS g(id text, "repositoryId" bigint, "userId" bigint, day int, moment text, client text, deliveries int, "lastAt" timestamptz)
      JOIN "Memory" m ON m.id = g.id AND (m."repositoryId" = g."repositoryId" OR m.scope = 'user' AND m."authorId" = g."userId")
      WHERE m.state <> 'suggested'
      FOR KEY SHARE OF m SKIP LOCKED),
    by_day AS (
      INSERT INTO "UsageCount" AS saved ("memoryId", day, moment, client, deliveries)
      SELECT id, day, moment, client, sum(deliveries) FROM given GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
      ON CONFLICT ("memoryId", day, moment, client) DO UPDATE SET deliveries = saved.deliveries + excluded.deliveries),
    totals AS (
      INSERT INTO "MemoryUsage" AS saved ("memoryId", deliveries, "lastDeliveredAt")
      SELECT id, sum(deliveries), max("lastAt") FROM given GROUP BY 1 ORDER BY 1
      ON CONFLICT ("memoryId") DO UPDATE SET deliveries = saved.deliveries + excluded.deliveries,
        "lastDeliveredAt" = greatest(saved."lastDeliveredAt", excluded."lastDeliveredAt"))
    INSERT INTO "RepositoryUsage" AS saved ("repositoryId", day, ${join(figures)})
    SELECT "repositoryId", day, ${join(figures.map((name) => sql`sum(${name})`))} FROM (
      SELECT "repositoryId", day, ${join(figures)} FROM json_populate_recordset(NULL::"RepositoryUsage", ${JSON.stringify(repositories)}::json)
      UNION ALL SELECT holder, day, ${join(usageFigures.map((name) => raw(name === "deliveries" ? name : "0")))}
      FROM given WHERE holder IS NOT NULL) entries
    GROUP BY 1, 2 ORDER BY 1, 2
    ON CONFLICT ("repositoryId", day) DO UPDATE SET ${join(figures.map((name) => sql`${name} = saved.${name} + excluded.${name}`))}`;
}

export type Matches = Pick<MemoryCount, "id" | "repositoryId" | "deliveries">[];
type Weights = { ceiling: number; share: number; leastGain: number };

function gains(matches: Matches, { ceiling, share, leastGain }: Weights): Prisma.Sql {
  // PostgreSQL refuses a power that underflows.
  return sql`(SELECT * FROM (
    SELECT m.id, m."repositoryId", g.deliveries,
           (${ceiling}::float8 - m."deliveryWeight") * (1 - power(1 - ${share}::float8, least(g.deliveries, 100))) AS gain
    FROM (SELECT id, "repositoryId", sum(deliveries) AS deliveries
          FROM json_to_recordset(${JSON.stringify(matches)}::json) AS g(id text, "repositoryId" bigint, deliveries int) GROUP BY 1, 2) g
    JOIN "Memory" m USING (id, "repositoryId") WHERE m.state <> 'suggested') gains WHERE gain >= ${leastGain}::float8)`;
}

export async function matchesThatGain(db: Tx, matches: Matches, weights: Weights): Promise<Matches> {
  return db.$queryRaw`SELECT id, "repositoryId"::text, deliveries::int FROM ${gains(matches, weights)} g ORDER BY id`;
}

/** The caller holds the repository's lock. */
export async function addDeliveryWeights(tx: Tx, matches: Matches, weights: Weights): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Memory" m SET "deliveryWeight" = "deliveryWeight" + gain, usefulness = usefulness + gain
    FROM ${gains(matches, weights)} g WHERE g.id = m.id`;
}

export function sumUsageByDay(db: Tx, repositories: Repositories, firstDay: number) {
  return db.$queryRaw<({ day: number } & Record<UsageFigure, number>)[]>`
    SELECT day, ${join(figures.map((name) => sql`sum(${name})::float8 AS ${name}`))} FROM "RepositoryUsage"
    WHERE "repositoryId" IN ${repositoryIdsOf(repositories)} AND day >= ${firstDay} GROUP BY day`;
}

/** Those with the most facts first. `total` counts past `take`. */
export function findUnconnected(db: Tx, repositories: Repositories, firstDay: number, take: number) {
  return db.$queryRaw<{ owner: string; name: string; total: number }[]>`
    SELECT a.login AS owner, r.name, (count(*) OVER ())::int AS total
    FROM "Repository" r JOIN "Account" a ON a.id = r."ownerId"
    WHERE r.id IN ${repositoryIdsOf(repositories)}
      AND NOT EXISTS (SELECT FROM "RepositoryUsage" WHERE "repositoryId" = r.id AND day >= ${firstDay} AND recalls > 0 OFFSET 0)
    ORDER BY r."factCount" DESC, r.slug LIMIT ${take}`;
}
