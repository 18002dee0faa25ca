import { pathKey } from "../citations/watch-keys.ts";
import type { Db } from "./database.ts";

// These read a fact's watch keys, which hold the path of every anchor and placement, instead of its citations.

const PREFIX = pathKey("");

export interface FactCount {
  repositoryId: bigint;
  authorId: bigint | null;
  count: number;
}

/** Each path that an unexpired fact of these repositories cites, once. */
export async function listCitedPaths(db: Db, repositoryIds: bigint[], now: Date): Promise<string[]> {
  const rows = await db.$queryRaw<{ key: string }[]>`
    SELECT DISTINCT key FROM "Memory", unnest("watchKeys") key
    WHERE "repositoryId" = ANY(${repositoryIds}::bigint[]) AND "expiresAt" > ${now} AND starts_with(key, ${PREFIX})`;
  return rows.map(({ key }) => key.slice(PREFIX.length));
}

/** `= ANY` is hashed, where `&&` would compare each fact's keys with every path. */
export async function countFactsCiting(db: Db, repositoryIds: bigint[], paths: string[], now: Date) {
  if (paths.length === 0) return [];
  return db.$queryRaw<FactCount[]>`
    SELECT "repositoryId", "authorId", count(DISTINCT id)::int AS count FROM "Memory", unnest("watchKeys") key
    WHERE "repositoryId" = ANY(${repositoryIds}::bigint[]) AND "expiresAt" > ${now}
      AND key = ANY(${paths.map(pathKey)}::text[])
    GROUP BY 1, 2`;
}
