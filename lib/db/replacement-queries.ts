import type { Tx } from "./database.ts";
import { Prisma } from "./generated/client.ts";
import type { Holder } from "./hot-queries.ts";

// Recall decides per commit whether a replaced memory is withheld. The state `superseded` stores that decision for the
// default branch, for lists. Call all of these under the holder's lock.

function heldBy({ scope, id }: Holder): Prisma.Sql {
  return scope === "user" ? Prisma.sql`"authorId" = ${id} AND scope = 'user'` : Prisma.sql`"repositoryId" = ${id}`;
}

/** Filters the ids to the holder's unexpired memories. */
export async function liveIds(tx: Tx, holder: Holder, ids: string[], now: Date): Promise<string[]> {
  const found = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Memory" WHERE ${heldBy(holder)} AND id = ANY(${ids}::text[]) AND "expiresAt" > ${now}`;
  return ids.filter((wanted) => found.some(({ id }) => id === wanted));
}

/** Prevents cycles: removes `id` from `replacesIds` of the `added` memories and of all that they transitively replace. */
export async function unlinkFromOlder(tx: Tx, holder: Holder, id: string, added: string[]): Promise<void> {
  await tx.$executeRaw`
    WITH RECURSIVE older(id) AS (
      SELECT unnest(${added}::text[]) UNION SELECT unnest(m."replacesIds") FROM "Memory" m JOIN older USING (id))
    UPDATE "Memory" SET "replacesIds" = array_remove("replacesIds", ${id})
    WHERE ${heldBy(holder)} AND id IN (SELECT id FROM older) AND ${id} = ANY("replacesIds")`;
}

/** Restores a superseded memory by removing it from every `replacesIds`. */
export async function unlinkReplaced(tx: Tx, holder: Holder, id: string): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Memory" SET "replacesIds" = array_remove("replacesIds", ${id})
    WHERE ${heldBy(holder)} AND "replacesIds" <> '{}' AND ${id} = ANY("replacesIds")`;
}

/** A deleted memory's replacements inherit its `replacesIds`, so that the older memories stay superseded. */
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

/**
 * The query `replaced`: what the holder's memories replace, leaving out those in `without`. A preference is recalled
 * only under its own billing entity, so it replaces none of another.
 */
function withReplaced(holder: Holder, now: Date, without: string[] = []): Prisma.Sql {
  const entity = holder.scope === "user" ? Prisma.sql`"billingType"::text || "billingId"` : Prisma.sql`''::text`;
  return Prisma.sql`
    WITH RECURSIVE reached(id, entity) AS (
      SELECT unnest("replacesIds"), ${entity} FROM "Memory"
      WHERE ${heldBy(holder)} AND "replacesIds" <> '{}' AND state IN ('active', 'superseded') AND NOT withheld
        AND "expiresAt" > ${now} AND id <> ALL(${without}::text[])
        AND coalesce("earlierWordingOf", '') <> ALL(${without}::text[])
      UNION SELECT unnest(m."replacesIds"), entity FROM "Memory" m JOIN reached USING (id)),
    replaced AS (SELECT id FROM reached JOIN "Memory" USING (id) WHERE entity = ${entity})`;
}

/** The superseded memories that deleting these would make active again. */
export function findRestored(tx: Tx, holder: Holder, deleted: string[], now: Date) {
  return tx.$queryRaw<{ id: string; text: string }[]>`
    ${withReplaced(holder, now, deleted)}
    SELECT id, text FROM "Memory"
    WHERE ${heldBy(holder)} AND state = 'superseded' AND "earlierWordingOf" IS NULL AND "expiresAt" > ${now}
      AND id <> ALL(${deleted}::text[]) AND id NOT IN (SELECT id FROM replaced)
      AND id IN (
        WITH RECURSIVE older(id) AS (
          SELECT unnest(${deleted}::text[]) UNION SELECT unnest(m."replacesIds") FROM "Memory" m JOIN older USING (id))
        SELECT id FROM older)
    ORDER BY "createdAt", id`;
}

/** Also supersedes an earlier wording that the default branch does not recall, so that lists do not show it as stale. */
export async function updateSupersededStates(tx: Tx, holder: Holder, now: Date): Promise<void> {
  await tx.$executeRaw`
    ${withReplaced(holder, now)},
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
