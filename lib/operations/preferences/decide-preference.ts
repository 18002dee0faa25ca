import { unlinkReplaced } from "../../db/replacement-queries.ts";
import { type Actor, requireAdminScope } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { confirmRequest, rejectRequest, voteRequest } from "../../domain/requests.ts";
import { audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { castVote } from "../memories/cast-vote.ts";
import { dropPendingEdit, isWaiting, NO_PENDING_EDIT, nothingWaits, refuseStoredSecret } from "../memories/edits.ts";
import { refuseOtherRevision } from "../memories/memory-row.ts";
import { deletePreferenceBatch } from "./delete-preferences.ts";
import { applyPreferenceEdit } from "./edit-preference.ts";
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
  await writePreferences(context, actor.userId, (tx) => castVote(context, tx, id, voterFor(actor), direction));
}

/** An upvote that also approves or restores. It approves a pending edit too. */
export async function confirmPreference(
  context: Context,
  asker: Actor,
  id: string,
  input: unknown,
): Promise<MemoryView> {
  const { actor } = await openToChange(context, asker, id);
  const { revision } = parseRequest(confirmRequest, input);
  const confirmed = await writePreferences(context, actor.userId, async (tx) => {
    const current = await requirePreference(context, tx, actor, id);
    const isDecision = current.state !== "active" || isWaiting(current);
    if (isDecision) requireAdminScope(actor, "approve or restore preferences");
    refuseOtherRevision(current, revision);
    if (isDecision) {
      if (current.pendingEdit) await applyPreferenceEdit(context, tx, current, current.pendingEdit);
      refuseStoredSecret(await requirePreference(context, tx, actor, id));
      await unlinkReplaced(tx, { scope: "user", id: actor.userId }, id);
      const data = { state: "active", restatedAt: context.clock.now(), ...NO_PENDING_EDIT } as const;
      await tx.memory.update({ where: { id }, data, select: { id: true } });
      const place = await placeOfPreference(tx, current);
      await audit(context, tx, actor, { action: "memory.approved", targets: [id], details: { scope: "user" }, place });
    }
    return castVote(context, tx, id, voterFor(actor), "implied");
  });
  return viewPreference(context, confirmed);
}

/** Drops a pending edit, or deletes a suggestion. */
export async function rejectPreference(context: Context, asker: Actor, id: string, input: unknown): Promise<void> {
  const { actor } = await openToChange(context, asker, id);
  requireAdminScope(actor, "reject preferences");
  const { revision } = parseRequest(rejectRequest, input);
  const { pendingEdit, edits } = await writePreferences(context, actor.userId, async (tx) => {
    const current = await requirePreference(context, tx, actor, id);
    if (!isWaiting(current)) throw nothingWaits();
    refuseOtherRevision(current, revision);
    if (!current.pendingEdit) return current;
    await dropPendingEdit(tx, id);
    const place = await placeOfPreference(tx, current);
    await audit(context, tx, actor, { action: "memory.rejected", targets: [id], details: { scope: "user" }, place });
    return current;
  });
  if (pendingEdit) return;
  const { deleted } = await deletePreferenceBatch(context, actor, actor.userId, { id, state: "suggested", edits });
  if (deleted === 0) throw nothingWaits();
}
