import pg from "pg";
import type { Citation, Placement } from "../domain/citation.ts";
import { learnedSources } from "../domain/learning.ts";
import type { MemoryEdit } from "../domain/memory-edit.ts";
import type { Memory, Repository, Token, User } from "./generated/client.ts";
import { createDeliveryStore } from "./store-delivery.ts";

// Raw SQL for the queries of every recall and webhook. Prisma's overhead would exceed the rest of the request.

/** One repository's facts, or one person's preferences. */
export interface Holder {
  scope: "repository" | "user";
  id: bigint;
}

/** A fact or a preference, as it is read from the database. */
export type MemoryRow = Omit<Memory, "citations" | "placements" | "pendingEdit"> & {
  pendingEdit: MemoryEdit | null;
  citations: Citation[];
  placements: (Placement | null)[];
  author: { login: string } | null;
};

/** `citations` is unparsed JSON, or null if it was not requested. */
export type IndexRow = Omit<MemoryRow, "citations" | "watchKeys" | "author" | "pendingEdit"> & {
  citations: string | null;
};

export type Credentials = Pick<Token, "name" | "repositoryId" | "scope" | "readOnly" | "surface" | "expiresAt"> & {
  tokenId: string;
  lastUsedAt: Date | null;
  /** Increases with every change to an organization or an enterprise. */
  directoryVersion: bigint;
  /** Changes with any write to the repository's row, since xmin is the transaction that last wrote it. */
  repositoryStamp: string | null;
} & (User | { id: null });

const types = {
  getTypeParser: (oid: number) => (oid === pg.types.builtins.INT8 ? BigInt : pg.types.getTypeParser(oid)),
};

const held = { repository: `"repositoryId" = $1`, user: `"authorId" = $1 AND scope = 'user'` };

const indexColumns = `
  id, scope, state, "repositoryId", "authorId", text, subject, reason, globs, "statementKey", placements,
  verification, withheld, "verdictDue", "recheckDue", usefulness, "sourceAgent", "sourceModel", "sourceUrl", origins,
  "writtenBy", "billingType", "billingId", "replacesIds", "changedIn", version, "createdAt", "expiresAt",
  edits, "earlierWordingOf", "stateBeforeSecret", "restatedAt", "deliveryWeight"`;

export interface Preselection {
  /** In lower case, and found anywhere in a text. */
  words: string[];
  paths: string[];
  isStart: boolean;
  /** Short ids. */
  given: string[];
}

export type HotQueries = ReturnType<typeof createHotQueries>;

/** `prepare` uses named prepared statements. It is for the embedded database, since a pooler may not support them. */
export function createHotQueries(pool: pg.Pool, prepare: boolean) {
  async function run<Row>(name: string, text: string, values: unknown[]): Promise<Row[]> {
    return (await pool.query({ name: prepare ? name : undefined, text, values, types })).rows;
  }

  return {
    storeDelivery: createDeliveryStore(pool),

    async credentials(hash: string, now: Date, slug: string | null): Promise<Credentials | undefined> {
      const text = `
        SELECT t.id AS "tokenId", t.name, t."repositoryId", t.scope, t."readOnly", t.surface, t."expiresAt", t."lastUsedAt", u.*,
               (SELECT coalesce(sum("accessVersion" + 1), 0) FROM "Account" WHERE type = 'organization') AS "directoryVersion",
               (SELECT concat_ws(' ', r.id, r.xmin, a."accessVersion") FROM "Repository" r JOIN "Account" a ON a.id = r."ownerId"
                WHERE r.slug = $3) AS "repositoryStamp"
        FROM "Token" t LEFT JOIN "User" u ON u.id = t."userId"
        WHERE t.hash = $1 AND (t."expiresAt" IS NULL OR t."expiresAt" > $2)`;
      return (await run<Credentials>("credentials", text, [hash, now, slug]))[0];
    },

    async repository(where: { id: bigint } | { slug: string }) {
      const [column, value] = "id" in where ? ["id", where.id] : ["slug", where.slug];
      const text = `
        SELECT r.*, a."accessVersion" AS "ownerVersion" FROM "Repository" r JOIN "Account" a ON a.id = r."ownerId"
        WHERE r.${column} = $1`;
      return (await run<Repository & { ownerVersion: number }>(`repository by ${column}`, text, [value]))[0];
    },

    /** Ordered by `changedIn`. An `after` with no id skips that whole version. */
    changedMemories(
      { scope, id }: Holder,
      after: { changedIn: number; id?: string },
      take: number,
      withCitations: boolean,
    ) {
      const text = `
        SELECT ${indexColumns}, CASE WHEN $5 THEN citations::text END AS citations
        FROM "Memory" WHERE ${held[scope]} AND ("changedIn", id) > ($2, $3) ORDER BY "changedIn", id LIMIT $4`;
      const start = after.id === undefined ? [after.changedIn + 1, ""] : [after.changedIn, after.id];
      return run<IndexRow>(`changes of ${scope}`, text, [id, ...start, take, withCitations]);
    },

    /**
     * The facts that fit best, the most useful ones as a measure of which words are common, and whatever replaces any
     * of them. Without a word to look for, a fact at the start fits if it cites no folder, or several places.
     */
    preselectedFacts(repositoryId: bigint, { words, paths, isStart, given }: Preselection, now: Date, take: number) {
      const found = words.map((_, index) => `(strpos(words, ($2::text[])[${index + 1}]) > 0)::int`);
      const text = `
        WITH live AS MATERIALIZED (
          SELECT id, usefulness, withheld, "replacesIds",
                 CASE WHEN cardinality($2::text[]) > 0 THEN lower(text || ' ' || subject) END AS words,
                 CASE WHEN $4 THEN CASE WHEN globs = '{}' THEN
                        2 * (strpos(placements::text, '/') = 0)::int + (jsonb_array_length(placements) > 1)::int +
                        2 * ("sourceAgent" IS NOT DISTINCT FROM $8)::int ELSE 0 END
                      WHEN cardinality($3::text[]) = 0 THEN 0
                      ELSE 4 * (jsonb_path_query_array(placements, '$[*].path') ?| $3)::int + (globs <> '{}')::int END AS fit
          FROM "Memory" WHERE "repositoryId" = $1 AND state IN ('active', 'superseded') AND "expiresAt" > $6
        ), chosen AS MATERIALIZED (
          (SELECT id FROM live ORDER BY ${["fit", ...found].join(" + ")} DESC, withheld, usefulness DESC LIMIT $7)
          UNION (SELECT id FROM live ORDER BY usefulness DESC LIMIT $7)
          UNION SELECT id FROM live WHERE cardinality($5::text[]) > 0 AND left(id, 8) = ANY($5)
        )
        SELECT ${indexColumns}, NULL AS citations FROM "Memory" WHERE id = ANY(ARRAY(
          SELECT id FROM chosen
          UNION (SELECT id FROM live WHERE "replacesIds" <> '{}' AND "replacesIds" && ARRAY(SELECT id FROM chosen) LIMIT $7)))`;
      const values = [repositoryId, words, paths, isStart, given, now, take, learnedSources.commands];
      return run<IndexRow>(`preselection by ${words.length}`, text, values);
    },

    async memoryIds({ scope, id }: Holder): Promise<string[]> {
      const text = `SELECT string_agg(id, ' ') AS ids FROM "Memory" WHERE ${held[scope]}`;
      return (await run<{ ids: string | null }>(`ids of ${scope}`, text, [id]))[0]?.ids?.split(" ") ?? [];
    },

    citations(ids: string[]) {
      const text = `SELECT id, citations::text FROM "Memory" WHERE id = ANY($1::text[])`;
      return run<{ id: string; citations: string }>("citations", text, [ids]);
    },
  };
}
