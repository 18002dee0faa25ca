import { type Actor, requireAdminScope } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { voteRequest } from "../../domain/requests.ts";
import { audit } from "../audit/audit.ts";
import type { Context } from "../context.ts";
import { castVote } from "../memories/cast-vote.ts";
import { unlinkReplaced } from "../memories/replacements.ts";
import {
  openToChange,
  placeOfPreference,
  requirePreference,
  viewPreference,
  voterFor,
  writePreferences,
} from "./preference.ts";

export async function voteOnPreference(context: Context, asker: Actor, id: string, input: unknown): Promise<void> {
  const { actor } = await openToChange(context, asker, id);
  const { direction, reason } = parseRequest(voteRequest, input);
  guardText("reason", reason);
  await writePreferences(context, actor.userId, (tx) =>
    castVote(context, tx, id, voterFor(actor), direction === "upvote"),
  );
}

/** An upvote that also approves or restores. */
export async function confirmPreference(context: Context, asker: Actor, id: string): Promise<MemoryView> {
  const { actor } = await openToChange(context, asker, id);
  const confirmed = await writePreferences(context, actor.userId, async (tx) => {
    const current = await requirePreference(context, tx, actor, id);
    if (current.state !== "active") requireAdminScope(actor, "approve or restore preferences");
    if (current.state === "superseded") await unlinkReplaced(tx, { scope: "user", id: actor.userId }, id);
    if (current.state !== "active") {
      await tx.memory.update({ where: { id }, data: { state: "active" }, select: { id: true } });
      const place = await placeOfPreference(tx, current);
      await audit(context, tx, actor, { action: "memory.approved", targets: [id], details: { scope: "user" }, place });
    }
    return castVote(context, tx, id, voterFor(actor), true);
  });
  return viewPreference(context, confirmed);
}
