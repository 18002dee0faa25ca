import type { Verdict } from "../domain/citation.ts";
import { limits } from "../domain/limits.ts";
import { type MemoryState, type MemoryView, NO_SOURCE } from "../domain/memory.ts";
import type { Db } from "./database.ts";
import { matchesSearch } from "./fact-search.ts";
import { Prisma } from "./generated/client.ts";

const { sql, join, empty } = Prisma;

/** Up to this many facts are read and sorted. */
const FEW = 2000;

export interface OwnedFactFilter {
  accountIds: bigint[];
  slug?: string;
  authorId?: bigint;
  source?: string;
  state?: MemoryState;
  verdict?: Verdict;
  neverDelivered?: boolean;
  search?: string;
}

export interface FactPosition {
  id: string;
  createdAt: Date | string;
}

const all = (conditions: unknown[]) => join([sql`true`, ...conditions.filter(Boolean)], " AND ");

const ofAuthor = ({ authorId }: OwnedFactFilter) => authorId !== undefined && sql`"authorId" = ${authorId}`;

const inCondition = ({ state, verdict }: OwnedFactFilter) =>
  all([state && sql`state = ${state}::"MemoryState"`, verdict && sql`verification = ${verdict}::"Verdict"`]);

/** The repositories that can have a match, and at most how many matches they have. */
interface Candidates {
  ids: bigint[];
  count: number;
}

/** Reads only the count tables. */
export async function findCandidates(db: Db, filter: OwnedFactFilter): Promise<Candidates> {
  const { accountIds, slug } = filter;
  const author = ofAuthor(filter);
  const rows = await db.$queryRaw<{ id: bigint; count: number }[]>`
    SELECT id, least(sum(v.count), ${author ? sql`min(a.count)` : null})::int AS count FROM "Repository"
    JOIN "VerdictTally" v ON v."repositoryId" = id AND ${inCondition(filter)}
    ${author ? sql`JOIN "AuthorTally" a ON a."repositoryId" = id AND ${author}` : empty}
    WHERE "ownerId" = ANY(${accountIds}::bigint[]) AND ${slug ? sql`slug = ${slug}` : sql`slug IS NOT NULL`} GROUP BY id`;
  return { ids: rows.map(({ id }) => id), count: rows.reduce((sum, { count }) => sum + count, 0) };
}

const ofRepositories = ({ ids }: Candidates) => sql`"repositoryId" = ANY(${ids}::bigint[])`;

const olderThan = ({ createdAt, id }: FactPosition) => sql`("createdAt", id) < (${new Date(createdAt)}, ${id})`;

/** No index serves a search for part of a word, so it reads only so many facts at a time. This is the last, if more follow. */
export async function findSearchEnd(db: Db, filter: OwnedFactFilter, candidates: Candidates, after?: FactPosition) {
  if (candidates.count <= limits.searchedFacts) return undefined;
  const conditions = all([
    ofRepositories(candidates),
    inCondition(filter),
    ofAuthor(filter),
    after && olderThan(after),
  ]);
  const [last, next] = await db.$queryRaw<FactPosition[]>`
    SELECT id, "createdAt" FROM "Memory" WHERE ${conditions}
    ORDER BY "createdAt" DESC, id DESC OFFSET ${limits.searchedFacts - 1} LIMIT 2`;
  return next && last;
}

/** Newest first. Where many facts match, walking the index in that order fills a page soon, however many are stored. */
export async function findOwnedFacts(
  db: Db,
  filter: OwnedFactFilter,
  candidates: Candidates,
  { now, after, end, take }: { now: Date; after?: FactPosition; end?: FactPosition; take: number },
): Promise<FactPosition[]> {
  if (candidates.ids.length === 0) return [];
  const { source } = filter;
  const conditions = all([
    sql`${ofRepositories(candidates)} AND "expiresAt" > ${now}`,
    inCondition(filter),
    ofAuthor(filter),
    source && sql`("sourceAgent" = ${source} ${source === NO_SOURCE ? sql`OR "sourceAgent" IS NULL` : empty})`,
    filter.neverDelivered && sql`NOT EXISTS (SELECT FROM "MemoryUsage" WHERE "memoryId" = id)`,
    after && olderThan(after),
    end && sql`("createdAt", id) >= (${new Date(end.createdAt)}, ${end.id})`,
    ...matchesSearch(filter.search),
  ]);
  // The planner cannot know that few match, and would walk past everyone else's facts. OFFSET 0 hides the order from it.
  const isFew = candidates.count <= FEW;
  return db.$queryRaw<FactPosition[]>`
    SELECT * FROM (SELECT id, "createdAt" FROM "Memory" WHERE ${conditions} ${isFew ? sql`OFFSET 0` : empty}) facts
    ORDER BY "createdAt" DESC, id DESC LIMIT ${take}`;
}

/** Searches only what the views show. Their rows can match by a sensitive file's path or lines, or by a masked secret. */
export async function matchAsShown<View extends MemoryView>(db: Db, views: View[], search?: string): Promise<View[]> {
  if (!search) return views;
  const shown = views.map(({ id, fact: text, subject, reason, citations }) => {
    const placements = citations.flatMap((citation) => {
      if (citation.type !== "file") return [];
      return { path: citation.path, range: { start: citation.lineStart, end: citation.lineEnd } };
    });
    return { id, text, subject, reason, placements };
  });
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM jsonb_to_recordset(${JSON.stringify(shown)}::jsonb)
      AS shown (id text, text text, subject text, reason text, placements jsonb)
    WHERE ${all(matchesSearch(search))}`;
  return views.filter((view) => rows.some(({ id }) => id === view.id));
}
