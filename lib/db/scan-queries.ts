import type { Db, Tx } from "./database.ts";
import type { Memory } from "./generated/client.ts";

export type ScannedMemory = Pick<
  Memory,
  | "id"
  | "repositoryId"
  | "authorId"
  | "text"
  | "subject"
  | "reason"
  | "globs"
  | "sourceAgent"
  | "sourceModel"
  | "sourceUrl"
  | "statementKey"
  | "stateBeforeSecret"
> & { quotes: string[] };

/** A page of the user-written fields of memories, ordered by id. Anchors are most of a row's size, and are left out. */
export function memoriesAfter(db: Db, id: string, take: number) {
  return db.$queryRaw<ScannedMemory[]>`
    SELECT id, "repositoryId", "authorId", text, subject, reason, globs, "sourceAgent", "sourceModel", "sourceUrl",
           "statementKey", "stateBeforeSecret"::text,
           jsonb_path_query_array(citations, '$[*].text') || jsonb_path_query_array(citations, '$[*].note') AS quotes
    FROM "Memory" WHERE id > ${id} ORDER BY id LIMIT ${take}`;
}

/** Skips a memory edited since it was read, and a fact whose new statement key another server has stored meanwhile. */
export async function rekeyMemories(tx: Tx, rows: Pick<Memory, "id" | "text" | "statementKey">[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Memory" m SET "statementKey" = n."statementKey"
    FROM json_to_recordset(${JSON.stringify(rows)}::json) AS n(id text, text text, "statementKey" text)
    WHERE m.id = n.id AND m.text = n.text AND m."statementKey" <> n."statementKey"
      AND NOT EXISTS (SELECT FROM "Memory" WHERE "repositoryId" = m."repositoryId" AND "statementKey" = n."statementKey")`;
}

/** False if the memory was already in that state. */
export async function setHiddenForSecret(tx: Tx, id: string, isHidden: boolean): Promise<boolean> {
  const count = await (isHidden
    ? tx.$executeRaw`
        UPDATE "Memory" SET "stateBeforeSecret" = state, state = 'hidden', version = version + 1
        WHERE id = ${id} AND "stateBeforeSecret" IS NULL`
    : tx.$executeRaw`
        UPDATE "Memory" SET state = "stateBeforeSecret", "stateBeforeSecret" = NULL, version = version + 1
        WHERE id = ${id} AND "stateBeforeSecret" IS NOT NULL`);
  return count > 0;
}
