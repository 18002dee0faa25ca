import { DAY_MS, dayOf } from "../base/clock.ts";
import { type Verdict, verdicts } from "../domain/citation.ts";
import { factsExpiring, type Repositories, repositoryIdsOf } from "./count-queries.ts";
import type { Db } from "./database.ts";
import { Prisma } from "./generated/client.ts";

const { sql, join, raw } = Prisma;

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

export interface FactCounts {
  /** Active facts only. */
  countByVerdict: Partial<Record<Verdict, number>>;
  suggested: number;
}

/** One row per repository, with active counts in the order of `verdicts`. The caller must define the CTE `expired`. */
function countsOf(repositories: Repositories): Prisma.Sql {
  const sumOf = (test: string) => raw(`coalesce(sum(count) FILTER (WHERE ${test}), 0)::int`);
  return sql`(
    SELECT "repositoryId" AS id, ${sumOf("state = 'suggested'")} AS suggested,
           ARRAY[${join(verdicts.map((verdict) => sumOf(`state = 'active' AND verification = '${verdict}'`)))}] AS active
    FROM (SELECT "repositoryId", state, verification, count FROM "VerdictTally" WHERE "repositoryId" IN ${repositoryIdsOf(repositories)}
          UNION ALL SELECT "repositoryId", state, verification, -1 FROM expired) entries
    WHERE state IN ('active', 'suggested') GROUP BY 1)`;
}

type CountsRow = { active: number[]; suggested: number };

function readCounts({ active, suggested }: CountsRow): FactCounts {
  const counts = verdicts.map((verdict, index) => [verdict, active[index]] as const);
  return { countByVerdict: Object.fromEntries(counts.filter(([, count]) => count)), suggested };
}

export async function countFactsByRepository(db: Db, repositories: Repositories, now: Date) {
  const rows = await db.$queryRaw<(CountsRow & { id: bigint })[]>`
    WITH expired AS ${factsExpiring(repositories, now)} SELECT * FROM ${countsOf(repositories)} counts`;
  return new Map(rows.map((row) => [row.id, readCounts(row)]));
}

export interface DayCount {
  milestone: "creation" | "expiry";
  day: number;
  count: number;
}

interface Survey {
  repositories: (CountsRow & { id: string; accountId: string; name: string })[];
  expiring: Record<string, number>;
  days: DayCount[];
}

/**
 * Counts each repository's facts, including the active ones that expire by `soon`, and all active facts by day of
 * creation (from `firstDay`) and of expiry. A day can appear more than once: sum its counts.
 */
export async function surveyFacts(db: Db, accountIds: bigint[], at: { now: Date; soon: Date; firstDay: number }) {
  const repositories = { accountIds };
  const today = dayOf(at.now);
  const lastDay = dayOf(at.soon);
  const weeks = sql`"WeekTally" WHERE "repositoryId" IN ${repositoryIdsOf(repositories)}`;
  const beforeLastDay = WEEKDAYS.map((name, index) => sql`${raw(name)} * (week < ${lastDay - index})::int`);
  const [survey] = await db.$queryRaw<[Survey]>`
    WITH expired AS ${factsExpiring(repositories, at.now)},
    expiring AS (
      SELECT "repositoryId" AS id, sum(count)::int AS count FROM (
        SELECT "repositoryId", ${join(beforeLastDay, " + ")} AS count FROM ${weeks} AND milestone = 'expiry' AND week < ${lastDay}
        UNION ALL SELECT "repositoryId", 1 FROM ${factsExpiring(repositories, at.soon, new Date(lastDay * DAY_MS))} m WHERE state = 'active'
        UNION ALL SELECT "repositoryId", -1 FROM expired WHERE state = 'active') entries
      GROUP BY 1),
    repositories AS (
      SELECT id::text, r."ownerId"::text AS "accountId", r.name, active, suggested
      FROM ${countsOf(repositories)} counts JOIN "Repository" r USING (id)),
    weeks AS (
      SELECT milestone, week, ARRAY[${join(WEEKDAYS.map((name) => raw(`sum(${name})`)))}] AS counts
      FROM ${weeks} AND week > ${at.firstDay - 7} GROUP BY 1, 2),
    days AS (
      SELECT milestone, week + n - 1 AS day, count FROM weeks, unnest(counts) WITH ORDINALITY weekdays (count, n)
      UNION ALL SELECT 'creation', day_of("createdAt"), -count(*) FROM expired WHERE state = 'active' GROUP BY 2
      UNION ALL SELECT 'expiry', ${today}::int, -count(*) FROM expired
        WHERE state = 'active' AND "expiresAt" >= ${new Date(today * DAY_MS)})
    SELECT (SELECT coalesce(json_agg(repositories), '[]') FROM repositories) AS repositories,
           (SELECT coalesce(json_object_agg(id, count), '{}') FROM expiring) AS expiring,
           (SELECT coalesce(json_agg(days), '[]') FROM days
            WHERE day >= CASE milestone WHEN 'creation' THEN ${at.firstDay}::int ELSE ${today}::int END) AS days`;
  return {
    days: survey.days,
    repositories: survey.repositories.map((row) => ({
      accountId: BigInt(row.accountId),
      name: row.name,
      expiring: survey.expiring[row.id] ?? 0,
      ...readCounts(row),
    })),
  };
}
