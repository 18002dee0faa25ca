import type { Tx } from "./database.ts";
import type { PeopleList } from "./generated/client.ts";

/** It writes only a list that has changed. */
export async function savePeople(db: Tx, accountId: bigint, list: PeopleList, userIds: bigint[]): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "LastKnownPeople" AS saved ("accountId", list, "userIds")
    VALUES (${accountId}, ${list}::"PeopleList", ${userIds}::bigint[])
    ON CONFLICT ("accountId", list) DO UPDATE SET "userIds" = excluded."userIds" WHERE saved."userIds" <> excluded."userIds"`;
}

export async function loadPeople(db: Tx, accountId: bigint, list: PeopleList): Promise<bigint[] | undefined> {
  return (await db.lastKnownPeople.findUnique({ where: { accountId_list: { accountId, list } } }))?.userIds;
}

/** Adds or removes one of the last known members. A change invalidates the cached lists. */
export async function setLastKnownMember(db: Tx, accountId: bigint, userId: bigint, isMember: boolean): Promise<void> {
  await db.$executeRaw`
    WITH changed AS (
      UPDATE "LastKnownPeople"
      SET "userIds" = CASE WHEN ${isMember} THEN "userIds" || ${userId}::bigint ELSE array_remove("userIds", ${userId}::bigint) END
      WHERE "accountId" = ${accountId} AND list = 'members' AND (${userId}::bigint = ANY("userIds")) <> ${isMember}
      RETURNING "accountId")
    UPDATE "Account" SET "accessVersion" = "accessVersion" + 1 WHERE id IN (TABLE changed)`;
}
