import type { Tx } from "../../db/database.ts";
import { MACHINE_VOTER, requirePerson } from "../../domain/access.ts";
import type { MemoryState } from "../../domain/memory.ts";
import type { ImportRecord } from "../../formats/record.ts";
import type { Context } from "../context.ts";
import type { MemoryRow } from "../memories/memory-row.ts";
import type { Destination } from "./destination.ts";

interface Ids {
  replacedIds: Set<string>;
  idByExternalId: Map<string, string>;
}

/** Today's ids of what a record replaces. An id that means nothing in this destination is dropped. */
export async function replacedBy(
  context: Context,
  { idByExternalId }: Ids,
  { memories, actor }: Destination,
  { carried }: ImportRecord,
): Promise<string[]> {
  const ids = carried?.replacesIds.map((id) => idByExternalId.get(id) ?? id) ?? [];
  if (ids.length === 0) return ids;
  const replaced = await context.db.memory.findMany({
    where: { ...memories, id: { in: ids } },
    select: { id: true, writtenBy: true },
  });
  if (replaced.some(({ writtenBy }) => writtenBy !== MACHINE_VOTER)) {
    requirePerson(actor, "replace a fact that a person wrote");
  }
  return replaced.map(({ id }) => id);
}

/** What an export carries and a store has no field for. It commits with the new memory. */
export async function restoreHistory(
  tx: Tx,
  { replacedIds }: Ids,
  { memories, actor }: Destination,
  { externalId, carried }: ImportRecord,
  { memory, state, replaces }: { memory: MemoryRow; state: MemoryState; replaces: string[] },
): Promise<void> {
  if (!carried) return;
  if (state !== memory.state || replaces.length > memory.replacesIds.length) {
    await tx.memory.update({ where: { id: memory.id }, data: { state, replacesIds: replaces }, select: { id: true } });
  }
  const wordings = carried.wordings.map(({ text, replacedBy: name, replacedAt }) => ({
    memoryId: memory.id,
    text,
    // Only the file says that someone else made this edit.
    replacedBy:
      name === actor.login ? name : `${name.replace(/ \(imported\)$/, "").slice(0, 100)} (imported)`.toWellFormed(),
    replacedAt: new Date(replacedAt),
  }));
  if (wordings.length > 0) await tx.wording.createMany({ data: wordings });

  // Its replacement may have stayed when it was deleted, and still knows it by its old id.
  if (!externalId || !replacedIds.has(externalId) || (await tx.memory.count({ where: { id: externalId } }))) return;
  const where = { ...memories, replacesIds: { has: externalId } };
  for (const { id, replacesIds } of await tx.memory.findMany({ where, select: { id: true, replacesIds: true } })) {
    const data = { replacesIds: replacesIds.map((replaced) => (replaced === externalId ? memory.id : replaced)) };
    await tx.memory.update({ where: { id }, data, select: { id: true } });
  }
}
