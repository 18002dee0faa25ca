import type { Db } from "./database.ts";

/** Adds to a token's request count for a minute, and returns the total over all servers. */
export async function addRequests(db: Db, tokenId: string, minute: number, count: number): Promise<number> {
  const [row] = await db.$queryRaw<{ count: number }[]>`
    WITH past AS (DELETE FROM "RequestCount" WHERE (minute, "tokenId") IN (
      SELECT minute, "tokenId" FROM "RequestCount" WHERE minute < ${minute - 1} LIMIT 10 FOR UPDATE SKIP LOCKED))
    INSERT INTO "RequestCount" ("tokenId", minute, count) VALUES (${tokenId}, ${minute}, ${count})
    ON CONFLICT (minute, "tokenId") DO UPDATE SET count = "RequestCount".count + excluded.count RETURNING count`;
  return row?.count ?? count;
}
