import type { Actor } from "../../domain/access.ts";
import type { Approval } from "../../domain/memory.ts";
import { loadPerson } from "../accounts/standing.ts";
import type { Context } from "../context.ts";

/** Unlike the person's settings as a whole, this costs no call to GitHub. */
export async function getApproval(context: Context, actor: Actor): Promise<Approval> {
  const requireApproval = actor.userId !== null && (await loadPerson(context, actor)).requireApproval;
  return { requireApproval, canApprove: actor.scope === "admin" };
}
