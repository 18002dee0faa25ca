import type { Verdict } from "../domain/citation.ts";
import type { MemoryState } from "../domain/memory.ts";
import type { Db } from "./database.ts";
import { Prisma } from "./generated/client.ts";

function liveFacts(accountIds: bigint[], now: Date): Prisma.Sql {
  return Prisma.sql`"Memory" m JOIN "Repository" r ON r.id = m."repositoryId"
    WHERE r."ownerId" = ANY(${accountIds}::bigint[]) AND r.slug IS NOT NULL AND m."expiresAt" > ${now}`;
}

export interface RepositoryCount {
  accountId: bigint;
  name: string;
  state: MemoryState;
  verdict: Verdict;
  count: number;
  expiring: number;
}

export function countFactsByRepository(db: Db, accountIds: bigint[], now: Date, soon: Date) {
  return db.$queryRaw<RepositoryCount[]>`
    SELECT r."ownerId" AS "accountId", r.name, m.state::text, m.verification::text AS verdict, count(*)::int AS count,
           (count(*) FILTER (WHERE m."expiresAt" <= ${soon}))::int AS expiring
    FROM ${liveFacts(accountIds, now)} GROUP BY r.id, m.state, m.verification`;
}

/** Active facts by how many whole weeks ago they were created, and in how many they expire. */
export function countFactsByWeek(db: Db, accountIds: bigint[], now: Date) {
  return db.$queryRaw<{ age: number; left: number; count: number }[]>`
    SELECT greatest(0, floor(extract(epoch FROM ${now}::timestamptz - m."createdAt") / 604800))::int AS age,
           floor(extract(epoch FROM m."expiresAt" - ${now}::timestamptz) / 604800)::int AS left, count(*)::int AS count
    FROM ${liveFacts(accountIds, now)} AND m.state = 'active' GROUP BY 1, 2`;
}
