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
): Promise<{ outcome: "deleted" | "downvoted" }> {
  const id = await fullId(context, actor, written);
  const own = actor.userId === null ? { authorId: null, writtenBy: MACHINE_VOTER } : { authorId: actor.userId };
  if (isId(id) && (await context.db.memory.count({ where: { id, ...own } })) > 0) {
    await deleteMemory(context, actor, id);
    return { outcome: "deleted" };
  }
  await voteOnMemory(context, actor, id, { direction: "downvote" });
  return { outcome: "downvoted" };
}
