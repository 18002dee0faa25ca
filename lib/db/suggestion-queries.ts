import type { LearnedKind } from "../domain/learning.ts";
import type { Db } from "./database.ts";
import { Prisma } from "./generated/client.ts";

/** A cursor into the review queue. `rank` is a learned fact's confidence, or 2 for a fact that someone stored or edited. */
export interface QueuedSuggestion {
  id: string;
  kind: LearnedKind | null;
  rank: number;
}

export function rankSuggestions(
  db: Db,
  repositoryId: bigint,
  now: Date,
  page: { after?: QueuedSuggestion; take: number },
) {
  const { after } = page;
  const onward = after ? Prisma.sql`WHERE (rank, id) < (${after.rank}::float8, ${after.id}::text)` : Prisma.empty;
  return db.$queryRaw<QueuedSuggestion[]>`
    SELECT * FROM (
      SELECT m.id, l.kind::text, coalesce(l.confidence, 2) AS rank
      FROM "Memory" m LEFT JOIN "Lesson" l ON l."memoryId" = m.id AND m."pendingEdit" IS NULL
      WHERE m."repositoryId" = ${repositoryId} AND (m.state = 'suggested' OR m."pendingEdit" IS NOT NULL)
        AND m."expiresAt" > ${now}
    ) queue ${onward} ORDER BY rank DESC, id DESC LIMIT ${page.take}`;
}
