import type { Db } from "./database.ts";
import { Prisma } from "./generated/client.ts";

// Queries on the count tables, which include expired memories until the next purge. Each query subtracts those in the
// same statement, so it is exact, and its cost depends on the number of repositories and people.

const { sql } = Prisma;

/** With `gone`, it includes repositories that the App can no longer access. */
export type Repositories = { ids: bigint[] } | { accountIds: bigint[]; gone?: boolean };

export type Billed = { organizationIds: bigint[]; enterpriseId?: bigint };

/** The facts of some repositories, or the preferences that some entities own, optionally filtered by author. */
export type Holdings =
  | { repositories: Repositories; authorId?: bigint }
  | (Billed & { authorId?: bigint })
  | { personId: bigint; authorId?: bigint };

export function repositoryIdsOf(repositories: Repositories): Prisma.Sql {
  if ("ids" in repositories) return sql`(SELECT id FROM "Repository" WHERE id = ANY(${repositories.ids}::bigint[]))`;
  const reached = repositories.gone ? Prisma.empty : sql`AND slug IS NOT NULL`;
  return sql`(SELECT id FROM "Repository" WHERE "ownerId" = ANY(${repositories.accountIds}::bigint[]) ${reached})`;
}

/** OFFSET 0 forces one look-up in Memory_tallied_idx per repository, however many other repositories have expired facts. */
export function factsExpiring(repositories: Repositories, until: Date, from?: Date): Prisma.Sql {
  const later = from ? sql`AND "expiresAt" >= ${from}` : Prisma.empty;
  return sql`(
    SELECT m.* FROM ${repositoryIdsOf(repositories)} r, LATERAL (
      SELECT "repositoryId", "authorId", state, verification, "createdAt", "expiresAt" FROM "Memory"
      WHERE "repositoryId" = r.id AND "expiresAt" <= ${until} ${later} OFFSET 0) m)`;
}

function billedTo({ organizationIds, enterpriseId }: Billed): Prisma.Sql {
  return sql`("billingType" = 'organization' AND "billingId" = ANY(${organizationIds}::bigint[])
    OR "billingType" = 'enterprise' AND "billingId" = ${enterpriseId ?? null}::bigint)`;
}

/** Rows of (repositoryId, authorId, count), some negative, that sum to the unexpired memories. An id of 0 means none. */
function countRows(holdings: Holdings, now: Date): Prisma.Sql {
  const ofAuthor = holdings.authorId === undefined ? Prisma.empty : sql`WHERE "authorId" = ${holdings.authorId}`;
  if ("repositories" in holdings) {
    return sql`(SELECT * FROM (
      SELECT "repositoryId", "authorId", count FROM "AuthorTally" WHERE "repositoryId" IN ${repositoryIdsOf(holdings.repositories)}
      UNION ALL SELECT "repositoryId", coalesce("authorId", 0), -1 FROM ${factsExpiring(holdings.repositories, now)} expired
    ) entries ${ofAuthor})`;
  }
  const owned = "personId" in holdings ? sql`"authorId" = ${holdings.personId}` : billedTo(holdings);
  return sql`(SELECT 0::bigint AS "repositoryId", * FROM (
    SELECT "authorId", count FROM "PreferenceTally" WHERE ${owned}
    UNION ALL SELECT "authorId", -1 FROM "Memory" WHERE scope = 'user' AND "expiresAt" <= ${now} AND ${owned}
  ) entries ${ofAuthor})`;
}

function byAuthor(holdings: Holdings, now: Date): Prisma.Sql {
  return sql`(SELECT "authorId" AS id, sum(count)::int AS count FROM ${countRows(holdings, now)} e GROUP BY 1 HAVING sum(count) > 0)`;
}

interface Counts {
  memories: number;
  authors: number;
  /** How many of the `named` people are authors, and how many memories they have. */
  namedAuthors: number;
  namedMemories: number;
}

export async function countMemories(db: Db, holdings: Holdings, now: Date, named: bigint[] = []): Promise<Counts> {
  const [counts] = await db.$queryRaw<[Counts]>`
    SELECT coalesce(sum(count), 0)::int AS memories, (count(*) FILTER (WHERE id <> 0))::int AS authors,
           count(named.id)::int AS "namedAuthors", coalesce(sum(count) FILTER (WHERE named.id IS NOT NULL), 0)::int AS "namedMemories"
    FROM ${byAuthor(holdings, now)} authors LEFT JOIN unnest(${named}::bigint[]) named (id) USING (id)`;
  return counts;
}

export interface HolderCounts {
  /** The total number of holders. */
  count: number;
  /** The holders with the most memories. */
  largest: { name: string; memories: number }[];
}

export async function rankHolders(db: Db, holdings: Holdings, now: Date, take: number) {
  const counts = (sums: Prisma.Sql, name: Prisma.Sql) => sql`json_build_object(
    'count', (SELECT count(*) FROM ${sums} WHERE id <> 0),
    'largest', ARRAY(SELECT json_build_object('name', (${name}), 'memories', count)
                     FROM (SELECT * FROM ${sums} WHERE id <> 0 ORDER BY count DESC, id LIMIT ${take}) top ORDER BY count DESC, id))`;
  const login = sql`SELECT login FROM "User" WHERE id = top.id`;
  const fullName = sql`SELECT a.login || '/' || r.name FROM "Repository" r JOIN "Account" a ON a.id = r."ownerId" WHERE r.id = top.id`;
  const [ranking] = await db.$queryRaw<[{ memories: number; people: HolderCounts; repositories: HolderCounts }]>`
    WITH sums AS (
      SELECT "authorId", "repositoryId", sum(count)::int AS count FROM ${countRows(holdings, now)} e
      GROUP BY GROUPING SETS ("authorId", "repositoryId") HAVING sum(count) > 0),
    people AS (SELECT "authorId" AS id, count FROM sums WHERE "authorId" IS NOT NULL),
    repositories AS (SELECT "repositoryId" AS id, count FROM sums WHERE "repositoryId" IS NOT NULL)
    SELECT (SELECT coalesce(sum(count), 0)::int FROM people) AS memories,
           ${counts(sql`people`, login)} AS people, ${counts(sql`repositories`, fullName)} AS repositories`;
  return ranking;
}

/** The earlier wordings that a delete of the chosen facts takes along, though they are not chosen themselves. */
export async function countWordingsTaken(
  db: Db,
  repositories: Repositories,
  now: Date,
  { authorId, until }: { authorId?: bigint; until?: Date },
): Promise<number> {
  const isChosen = sql`(${authorId ? sql`"authorId" = ${authorId}` : true} AND ${until ? sql`"createdAt" <= ${until}` : true})`;
  const [{ count }] = await db.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int AS count FROM "Memory" wording
    WHERE "earlierWordingOf" IS NOT NULL AND "repositoryId" IN ${repositoryIdsOf(repositories)} AND "expiresAt" > ${now}
      AND ${isChosen} IS NOT TRUE AND EXISTS (SELECT FROM "Memory" WHERE id = wording."earlierWordingOf" AND ${isChosen})`;
  return count;
}

/** The people with preferences or notes, ordered by login, ignoring case. */
export function listAuthors(
  db: Db,
  holdings: Billed,
  now: Date,
  page: { search?: string; after?: string; take: number },
) {
  return db.$queryRaw<{ login: string; preferences: number; notes: number }[]>`
    SELECT login, coalesce(count, 0) AS preferences, coalesce(notes, 0) AS notes FROM ${byAuthor(holdings, now)} authors
    FULL JOIN (SELECT "userId" AS id, count(*)::int AS notes FROM "Note"
               WHERE ${billedTo(holdings)} AND ("expiresAt" IS NULL OR "expiresAt" > ${now}) GROUP BY 1) notebooks USING (id)
    JOIN "User" USING (id)
    WHERE lower(login) > lower(${page.after ?? ""}) AND strpos(lower(login), lower(${page.search ?? ""})) > 0
    ORDER BY lower(login) LIMIT ${page.take}`;
}
