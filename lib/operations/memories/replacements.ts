import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import type { Holder } from "../../db/hot-queries.ts";
import { liveIds, unlinkFromOlder, updateSupersededStates } from "../../db/replacement-queries.ts";
import type { Context } from "../context.ts";

export async function requireReplaceable(context: Context, tx: Tx, holder: Holder, ids: string[]): Promise<void> {
  if ((await liveIds(tx, holder, ids, context.clock.now())).length === ids.length) return;
  throw new IbidError(
    "not_found",
    '"replaces" names no memory of the same repository or person. Check the id, or leave it out.',
  );
}

/** The ids in `wanted` that the memory does not replace yet. */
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
  await unlinkFromOlder(tx, holder, id, added);
  const replacesIds = only ? ids : [...earlier, ...added];
  await tx.memory.update({ where: { id }, data: { replacesIds }, select: { id: true } });
  if (holder.scope === "repository") {
    await tx.repository.update({ where: { id: holder.id }, data: { hasReplacements: true }, select: { id: true } });
  }
  await updateSupersededStates(tx, holder, context.clock.now());
}
