import type { Tx } from "./database.ts";

/** `removedIn` tells each server's cache to look for deleted rows. */
export async function recordDeletedFacts(tx: Tx, repositoryId: bigint, count: number): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Repository" SET "factCount" = "factCount" - ${count}::int, "removedIn" = "factsVersion" WHERE id = ${repositoryId}`;
}

export async function upsertTombstones(tx: Tx, hashes: string[], deletedAt: Date): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "Tombstone" ("keyedHash", "deletedAt") SELECT unnest(${hashes}::text[]), ${deletedAt}
    ON CONFLICT ("keyedHash") DO UPDATE SET "deletedAt" = excluded."deletedAt"`;
}
