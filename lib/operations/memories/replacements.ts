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
  const found = await tx.$queryRaw<unknown[]>`
    SELECT id FROM "Memory" WHERE ${heldBy(holder)} AND id = ANY(${added}::text[]) AND "expiresAt" > ${context.clock.now()}`;
  if (found.length < added.length) {
    throw new IbidError(
      "not_found",
      '"replaces" names no memory of the same repository or person. Check the id, or leave it out.',
    );
  }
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

/** Repeating an approved memory must not be a way round approval. */
export function refuseUnapprovedLink(
  known: { id: string; state: string; replacesIds: string[] },
  wanted: string | string[],
) {
  const isNews = [wanted].flat().some((id) => id !== known.id && !known.replacesIds.includes(id));
  if (!isNews || known.state === "suggested") return;
  throw new IbidError(
    "forbidden",
    `${known.id} already says this, and what it replaces needs approval too. Store it without "replaces", or edit it.`,
  );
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

export async function settleReplacements(context: Context, tx: Tx, holder: Holder): Promise<void> {
  await tx.$executeRaw`
    WITH RECURSIVE replaced(id) AS (
      SELECT unnest("replacesIds") FROM "Memory"
      WHERE ${heldBy(holder)} AND "replacesIds" <> '{}' AND state IN ('active', 'superseded') AND NOT withheld
        AND "expiresAt" > ${context.clock.now()}
      UNION SELECT unnest(m."replacesIds") FROM "Memory" m JOIN replaced USING (id)),
    restored AS (
      UPDATE "Memory" SET state = 'active'
      WHERE ${heldBy(holder)} AND state = 'superseded' AND id NOT IN (SELECT id FROM replaced))
    UPDATE "Memory" SET state = 'superseded'
    WHERE id = ANY(ARRAY(SELECT id FROM replaced)) AND state = 'active'`;
}
