import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import { Prisma } from "../../db/generated/client.ts";
import type { Holder } from "../../db/hot-queries.ts";
import type { Context } from "../context.ts";

// Recall decides for each commit whether a replaced memory is withheld. The state `superseded` is what it decides on
// the default branch, for lists. All of these run under the holder's lock.

function heldBy({ scope, id }: Holder): Prisma.Sql {
  return scope === "user" ? Prisma.sql`"authorId" = ${id} AND scope = 'user'` : Prisma.sql`"repositoryId" = ${id}`;
}

/** Those of the ids that name one of the holder's memories. */
export async function liveIds(context: Context, tx: Tx, holder: Holder, ids: string[]): Promise<string[]> {
  const found = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Memory" WHERE ${heldBy(holder)} AND id = ANY(${ids}::text[]) AND "expiresAt" > ${context.clock.now()}`;
  return ids.filter((wanted) => found.some(({ id }) => id === wanted));
}

export async function requireReplaceable(context: Context, tx: Tx, holder: Holder, ids: string[]): Promise<void> {
  if ((await liveIds(context, tx, holder, ids)).length === ids.length) return;
  throw new IbidError(
    "not_found",
    '"replaces" names no memory of the same repository or person. Check the id, or leave it out.',
  );
}

/** Those that a memory does not replace yet. */
export function newlyReplaced(memory: { id: string; replacesIds: string[] }, wanted: string | string[] = []): string[] {
  return [...new Set([wanted].flat())].filter((id) => id !== memory.id && !memory.replacesIds.includes(id));
}

/** Adds to what a memory replaces, or with `only` sets it. */
export async function linkReplaced(
  context: Context,
  tx: Tx,
  holder: Holder,
  id: string,
  wanted: string | string[],
  only = false,
): Promise<void> {
  const ids = [...new Set([wanted].flat())].filter((other) => other !== id);
  const { replacesIds: earlier } = await tx.memory.findUniqueOrThrow({ where: { id }, select: { replacesIds: true } });
  const added = ids.filter((other) => !earlier.includes(other));
  await requireReplaceable(context, tx, holder, added);
  // A value that comes back replaces what had replaced it.
  await tx.$executeRaw`
    WITH RECURSIVE older(id) AS (
      SELECT unnest(${added}::text[]) UNION SELECT unnest(m."replacesIds") FROM "Memory" m JOIN older USING (id))
    UPDATE "Memory" SET "replacesIds" = array_remove("replacesIds", ${id})
    WHERE ${heldBy(holder)} AND id IN (SELECT id FROM older) AND ${id} = ANY("replacesIds")`;
  const replacesIds = only ? ids : [...earlier, ...added];
  await tx.memory.update({ where: { id }, data: { replacesIds }, select: { id: true } });
  if (holder.scope === "repository") {
    await tx.repository.update({ where: { id: holder.id }, data: { hasReplacements: true }, select: { id: true } });
  }
  await settleReplacements(context, tx, holder);
}

/** Restoring a superseded memory: nothing replaces it any more. */
export async function unlinkReplaced(tx: Tx, holder: Holder, id: string): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Memory" SET "replacesIds" = array_remove("replacesIds", ${id})
    WHERE ${heldBy(holder)} AND "replacesIds" <> '{}' AND ${id} = ANY("replacesIds")`;
}

/** What a deleted memory replaced passes to its own replacements, so that it does not return beside them. */
export async function inheritReplaced(tx: Tx, holder: Holder, deleted: { id: string; replacesIds: string[] }[]) {
  const byId = new Map(deleted.map(({ id, replacesIds }) => [id, replacesIds]));
  for (const { id, replacesIds } of deleted.filter(({ replacesIds }) => replacesIds.length > 0)) {
    const inherited = new Set(replacesIds);
    for (const each of inherited) for (const further of byId.get(each) ?? []) inherited.add(further);
    await tx.$executeRaw`
      UPDATE "Memory" SET "replacesIds" = array_remove("replacesIds", ${id}) || ${[...inherited]}::text[]
      WHERE ${heldBy(holder)} AND "replacesIds" <> '{}' AND ${id} = ANY("replacesIds")`;
  }
}

/** An earlier wording that the default branch does not get is superseded too, so that lists do not call it stale. */
export async function settleReplacements(context: Context, tx: Tx, holder: Holder): Promise<void> {
  await tx.$executeRaw`
    WITH RECURSIVE replaced(id) AS (
      SELECT unnest("replacesIds") FROM "Memory"
      WHERE ${heldBy(holder)} AND "replacesIds" <> '{}' AND state IN ('active', 'superseded') AND NOT withheld
        AND "expiresAt" > ${context.clock.now()}
      UNION SELECT unnest(m."replacesIds") FROM "Memory" m JOIN replaced USING (id)),
    superseded AS (
      SELECT id FROM replaced
      UNION SELECT id FROM "Memory" m WHERE ${heldBy(holder)} AND "earlierWordingOf" IS NOT NULL
        AND (withheld OR (verification = 'edited'
          AND EXISTS (SELECT FROM "Memory" WHERE id = m."earlierWordingOf" AND verification = 'stale')))),
    restored AS (
      UPDATE "Memory" SET state = 'active'
      WHERE ${heldBy(holder)} AND state = 'superseded' AND id NOT IN (SELECT id FROM superseded))
    UPDATE "Memory" SET state = 'superseded'
    WHERE id = ANY(ARRAY(SELECT id FROM superseded)) AND state = 'active'`;
}
