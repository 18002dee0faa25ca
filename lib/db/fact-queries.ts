import type { Verdict } from "../domain/citation.ts";
import { LEARNER, learnedSources, ruleKinds } from "../domain/learning.ts";
import type { MemoryState } from "../domain/memory.ts";
import { type FactOrder, NO_SOURCE } from "../domain/memory.ts";
import type { Db } from "./database.ts";
import { cites, matchesSearch } from "./fact-search.ts";
import { Prisma } from "./generated/client.ts";

/** One repository's unexpired facts with their verdicts at some commit. */
export interface VerdictView {
  repositoryId: bigint;
  now: Date;
  /** The commit could not be read, so every fact that cites code is `unknown`. */
  unreadable: boolean;
  /** The facts whose verdict at that commit differs from the stored one. */
  differences: { id: string; verdict: Verdict; withheld: boolean }[];
}

export interface FactFilter {
  id?: string;
  state: MemoryState;
  verdicts?: Verdict[];
  withheld?: boolean;
  subject?: string;
  /** Only facts that cite this folder or a path inside it. */
  folder?: string;
  /** Only the rules that were learned from this file; with null, none of any file. */
  file?: string | null;
  search?: string;
  /** The view is not of the default branch, so a searched place matches by its path alone. */
  anyLine?: boolean;
  authorId?: bigint;
  /** A `sourceAgent`, or `NO_SOURCE`. */
  source?: string;
  neverDelivered?: boolean;
}

/** A cursor into an order. By usefulness, withheld facts come last. */
export interface RankedFact {
  id: string;
  last: boolean;
  score: number;
}

const { sql, join, empty } = Prisma;

const scores: Record<FactOrder, Prisma.Sql> = {
  usefulness: sql`usefulness`,
  use: sql`coalesce((SELECT deliveries FROM "MemoryUsage" WHERE "memoryId" = id), 0)::float8`,
  age: sql`extract(epoch FROM "createdAt")::float8`,
  expiry: sql`-extract(epoch FROM "expiresAt")::float8`,
};

export function rankFacts(
  db: Db,
  view: VerdictView,
  filter: FactFilter,
  { order = "usefulness", after, take }: { order?: FactOrder; after?: RankedFact; take: number },
) {
  const last = order === "usefulness" ? sql`withheld` : sql`false`;
  const onward = after
    ? sql`AND (${last} > ${after.last}
        OR (${last} = ${after.last} AND (${scores[order]}, id) < (${after.score}::float8, ${after.id}::text)))`
    : empty;
  return db.$queryRaw<RankedFact[]>`
    SELECT id, ${last} AS last, ${scores[order]} AS score FROM ${factsIn(view)} WHERE ${matching(filter)} ${onward}
    ORDER BY 2, 3 DESC, id DESC LIMIT ${take}`;
}

const groupings = { verdict: sql`verdict`, subject: sql`subject`, source: sql`source`, author: sql`"authorId"::text` };

export async function countFacts(
  db: Db,
  view: VerdictView,
  filter: FactFilter,
  by: keyof typeof groupings,
): Promise<Map<string, number>> {
  const column = groupings[by];
  const rows = await db.$queryRaw<{ value: string; count: number }[]>`
    SELECT ${column} AS value, count(*)::int AS count FROM ${factsIn(view)} WHERE ${matching(filter)}
    GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 200`;
  return new Map(rows.map(({ value, count }) => [value, count]));
}

/** Counts the facts once per subfolder of the filter's folder that they cite. The name "" is for files directly in it. */
export function countFactsByFolder(
  db: Db,
  view: VerdictView,
  { folder, ...filter }: FactFilter,
  knownFolders: string[],
) {
  const prefix = folder ? `${folder}/` : "";
  return db.$queryRaw<{ name: string; verdict: Verdict; count: number }[]>`
    SELECT CASE WHEN strpos(inner_path, '/') > 0 OR inner_path = ANY(${knownFolders}::text[])
                THEN split_part(inner_path, '/', 1) ELSE '' END AS name,
           verdict, count(DISTINCT id)::int AS count
    FROM (SELECT * FROM ${factsIn(view)} WHERE ${matching(filter)}) matched, jsonb_array_elements(placements) placement,
         substr(placement->>'path', length(${prefix}::text) + 1) inner_path
    WHERE starts_with(placement->>'path', ${prefix})
    GROUP BY 1, 2`;
}

/** Counts active rules once for each file that has them. */
export function countRulesByFile(db: Db, view: VerdictView) {
  return db.$queryRaw<{ file: string; verdict: Verdict; count: number }[]>`
    SELECT placement->>'path' AS file, verdict, count(DISTINCT id)::int AS count
    FROM ${factsIn(view)}, jsonb_array_elements(placements) placement
    WHERE state = 'active' AND is_rule AND placement->>'path' IS NOT NULL
    GROUP BY 1, 2 ORDER BY 1`;
}

function factsIn({ repositoryId, now, unreadable, differences }: VerdictView): Prisma.Sql {
  const stored = unreadable
    ? sql`CASE m.verification WHEN 'unanchored' THEN 'unanchored' ELSE 'unknown' END`
    : sql`m.verification::text`;
  // Skip the join when possible, so that the index provides the order.
  const [verdict, withheld, source] =
    differences.length === 0
      ? [stored, sql`m.withheld`, empty]
      : [
          sql`coalesce(d.verdict, ${stored})`,
          sql`coalesce(d.withheld, m.withheld)`,
          sql`LEFT JOIN json_to_recordset(${JSON.stringify(differences)}::json)
                AS d(id text, verdict text, withheld boolean) ON d.id = m.id`,
        ];
  return sql`(
    SELECT m.id, m.state, m.subject, m.text, m.reason, m.placements, m.usefulness, m."authorId", m."createdAt", m."expiresAt",
           coalesce(m."sourceAgent", ${NO_SOURCE}) AS source,
           (m."writtenBy" = ${LEARNER} AND m."sourceAgent" IN (${join(ruleKinds.map((kind) => learnedSources[kind]))})) IS TRUE AS is_rule,
           ${verdict} AS verdict, ${withheld} AS withheld
    FROM "Memory" m ${source}
    WHERE m."repositoryId" = ${repositoryId} AND m."expiresAt" > ${now}
  ) facts`;
}

function matching(filter: FactFilter): Prisma.Sql {
  const conditions = [
    sql`state = ${filter.state}::"MemoryState"`,
    filter.id && sql`id = ${filter.id}`,
    filter.verdicts && sql`verdict IN (${join(filter.verdicts)})`,
    filter.withheld !== undefined && sql`withheld = ${filter.withheld}`,
    filter.subject && sql`subject = ${filter.subject}`,
    filter.file === null && sql`NOT is_rule`,
    filter.file && sql`is_rule AND ${cites(sql`path = ${filter.file}`)}`,
    filter.folder && cites(sql`starts_with(path || '/', ${`${filter.folder}/`})`),
    filter.authorId !== undefined && sql`"authorId" = ${filter.authorId}`,
    filter.source && sql`source = ${filter.source}`,
    filter.neverDelivered && sql`NOT EXISTS (SELECT FROM "MemoryUsage" WHERE "memoryId" = id)`,
    ...matchesSearch(filter.search, filter.anyLine),
  ];
  return join(conditions.filter(Boolean), " AND ");
}
