import type { Actor } from "../../domain/access.ts";
import type { Context } from "../context.ts";
import { loadPerson } from "../people/standing.ts";

/** Whether the person wants to approve each store. Unlike their settings as a whole, this costs no call to GitHub. */
export async function needsApproval(context: Context, actor: Actor): Promise<boolean> {
  return actor.userId !== null && (await loadPerson(context, actor)).requireApproval;
}
