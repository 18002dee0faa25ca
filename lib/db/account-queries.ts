import type { Tx } from "./database.ts";
import type { Repository } from "./generated/client.ts";

/** Another enterprise that had this slug gets its id as a placeholder slug, until its next webhook. */
export async function releaseSlug(tx: Tx, slug: string, ownerId: bigint): Promise<void> {
  await tx.$executeRaw`UPDATE "Enterprise" SET slug = id::text WHERE slug = ${slug} AND id <> ${ownerId}`;
}

/** Keeps logins unique: the previous holder of this login gets a suffix until they are seen again. */
export async function releaseLogin(tx: Tx, login: string, ownerId: bigint): Promise<void> {
  await tx.$executeRaw`
    UPDATE "User" SET login = login || '.' || id WHERE lower(login) = lower(${login}) AND id <> ${ownerId}`;
}

export async function findUserId(tx: Tx, login: string): Promise<bigint | undefined> {
  const [user] = await tx.$queryRaw<{ id: bigint }[]>`SELECT id FROM "User" WHERE lower(login) = lower(${login})`;
  return user?.id;
}

export type RepositorySettings = Pick<
  Repository,
  "selectedByOwner" | "factsEnabled" | "requireApproval" | "checkConclusion" | "learningEnabled"
>;

export function groupRepositoriesBySettings(tx: Tx, ownerIds: bigint[]) {
  return tx.$queryRaw<(RepositorySettings & { ownerId: bigint; ids: bigint[] })[]>`
    SELECT "ownerId", "selectedByOwner", "factsEnabled", "requireApproval", "checkConclusion"::text, "learningEnabled",
           array_agg(id) AS ids
    FROM "Repository" WHERE "ownerId" = ANY(${ownerIds}::bigint[]) AND slug IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5, 6`;
}

/** Selects exactly these of the owner's repositories. It writes only the rows that change. */
export async function setSelectedRepositories(tx: Tx, ownerId: bigint, ids: bigint[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Repository" SET "selectedByOwner" = NOT "selectedByOwner"
    WHERE "ownerId" = ${ownerId} AND slug IS NOT NULL AND "selectedByOwner" <> (id IN (SELECT unnest(${ids}::bigint[])))`;
}
