import { takeAdvisoryLock } from "./advisory-lock.ts";
import type { Tx } from "./database.ts";
import type { Token } from "./generated/client.ts";

export type DeletedToken = Pick<Token, "id" | "name" | "repositoryId">;

/**
 * Serializes creating and revoking by one person, so that no token is created from one that is being revoked. One lock
 * covers a whole tree, since a token creates tokens as its own person, and machine tokens create none.
 */
export async function lockTokensOf(tx: Tx, userId: bigint): Promise<void> {
  await takeAdvisoryLock(tx, `tokens ${userId}`);
}

/** Deletes the tokens and all their descendants. Call it under `lockTokensOf`. */
export function deleteTokenTrees(tx: Tx, rootIds: string[], { keepMachineTokens = false } = {}) {
  return tx.$queryRaw<DeletedToken[]>`
    WITH RECURSIVE tree (id) AS (
      SELECT unnest(${rootIds}::text[])
      UNION
      SELECT child.id FROM "Token" child JOIN tree ON child."parentId" = tree.id
      WHERE child."userId" IS NOT NULL OR NOT ${keepMachineTokens}::boolean)
    DELETE FROM "Token" WHERE id IN (SELECT id FROM tree) RETURNING id, name, "repositoryId"`;
}
