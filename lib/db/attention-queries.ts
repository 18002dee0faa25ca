import type { Db } from "./database.ts";

/** By repository: the facts with a pending edit, and those hidden for a secret. Both are few, and have partial indexes. */
export async function countFlaggedFacts(db: Db, accountId: bigint, now: Date) {
  const rows = await db.$queryRaw<{ id: bigint; pendingEdits: number; withSecrets: number }[]>`
    SELECT r.id, count("pendingEdit")::int AS "pendingEdits", count("stateBeforeSecret")::int AS "withSecrets"
    FROM "Memory" m JOIN "Repository" r ON r.id = m."repositoryId"
    WHERE ("pendingEdit" IS NOT NULL OR "stateBeforeSecret" IS NOT NULL) AND r."ownerId" = ${accountId} AND "expiresAt" > ${now}
    GROUP BY 1`;
  return new Map(rows.map(({ id, ...counts }) => [id, counts]));
}

/** By repository, newest first: the number of suggestions and pending edits that this voter wrote. */
export function countWaitingFacts(db: Db, writtenBy: string, now: Date) {
  return db.$queryRaw<{ id: bigint; count: number }[]>`
    SELECT "repositoryId" AS id, count(*)::int AS count FROM "Memory"
    WHERE ((state = 'suggested' AND "writtenBy" = ${writtenBy})
        OR ("pendingEdit" IS NOT NULL AND "pendingEdit"->>'writtenBy' = ${writtenBy}))
      AND scope = 'repository' AND "expiresAt" > ${now}
    GROUP BY 1 ORDER BY max("createdAt") DESC`;
}
