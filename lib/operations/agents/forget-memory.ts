import { findRestored } from "../../db/replacement-queries.ts";
import { type Actor, MACHINE_VOTER } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import type { Context } from "../context.ts";
import { fullId } from "../memories/short-ids.ts";
import { deleteMemory, voteOnMemory } from "./memory-by-id.ts";

/** Deletes the caller's own memory, and downvotes anyone else's. Both operations authorize by themselves. */
export async function forgetMemory(
  context: Context,
  actor: Actor,
  written: string,
): Promise<{ outcome: "deleted" | "downvoted"; restored?: string[] }> {
  const id = await fullId(context, actor, written);
  const own = actor.userId === null ? { authorId: null, writtenBy: MACHINE_VOTER } : { authorId: actor.userId };
  const select = { scope: true, repositoryId: true, authorId: true };
  const row = isId(id) && (await context.db.memory.findFirst({ where: { id, ...own }, select }));
  if (row) {
    const holder = { scope: row.scope, id: row.repositoryId ?? row.authorId ?? 0n };
    const restored = await findRestored(context.db, holder, [id], context.clock.now());
    await deleteMemory(context, actor, id);
    return { outcome: "deleted", ...(restored.length > 0 && { restored: restored.map(({ id }) => id) }) };
  }
  await voteOnMemory(context, actor, id, { direction: "downvote" });
  return { outcome: "downvoted" };
}
