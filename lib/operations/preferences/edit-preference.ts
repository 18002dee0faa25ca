import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import { liveIds } from "../../db/replacement-queries.ts";
import type { Actor } from "../../domain/access.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { asProposal, type MemoryView, shortId } from "../../domain/memory.ts";
import type { MemoryEdit } from "../../domain/memory-edit.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type EditRequest, editedFields, editRequest } from "../../domain/requests.ts";
import { audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { editedBy, editedColumns, editOf, proposalColumns, proposedVersion } from "../memories/edits.ts";
import { type InSameTransaction, type MemoryRow, refuseOtherRevision } from "../memories/memory-row.ts";
import { linkReplaced, newlyReplaced, requireReplaceable } from "../memories/replacements.ts";
import { retireStatements } from "../memories/retired-statements.ts";
import { withFullReplaces } from "../memories/short-ids.ts";
import { unexpired } from "../repositories/open-scope.ts";
import {
  type Author,
  openToChange,
  placeOfPreference,
  requirePreference,
  viewPreference,
  waitsForApproval,
  writePreferences,
} from "./preference.ts";
import { originsOf, quotesOf, type Said } from "./quotes.ts";

/** An edit that waits for approval is answered with the proposed version. */
export async function editPreference(context: Context, actor: Actor, id: string, input: unknown): Promise<MemoryView> {
  const author = await openToChange(context, actor, id);
  const request = await withFullReplaces(context, actor, parseRequest(editRequest, input));
  guardMemory(request);
  const origins = await originsOf(context, request);
  const edited = await savePreferenceEdit(context, author, id, request, ({ text, citations }) => {
    if (request.citations !== undefined) return { quotes: quotesOf(context, request.citations, citations), origins };
    // The quotes hold what the person has just taken back.
    return { quotes: (request.fact ?? text) === text ? undefined : [editedBy(actor)], origins };
  });
  const view = await viewPreference(context, edited);
  const isProposal = edited.pendingEdit && waitsForApproval(author);
  return isProposal ? asProposal(await viewPreference(context, proposedVersion(edited)), view) : view;
}

/** The request has passed the guard. An edit is no vote, so it leaves rank and expiry alone. */
export function savePreferenceEdit(
  context: Context,
  author: Author,
  id: string,
  request: EditRequest,
  saidFor: (base: MemoryRow) => Partial<Said> & Pick<Said, "origins">,
  inSameTransaction?: InSameTransaction<MemoryRow>,
): Promise<MemoryRow> {
  const { actor } = author;
  return writePreferences(context, actor.userId, async (tx) => {
    const current = await requirePreference(context, tx, actor, id);
    refuseOtherRevision(current, request.revision);
    const isProposal = waitsForApproval(author) && current.state !== "suggested";
    const base = isProposal ? proposedVersion(current) : current;
    await requireReplaceable(context, tx, { scope: "user", id: actor.userId }, newlyReplaced(base, request.replaces));
    const { quotes, origins } = saidFor(base);
    const edit = editOf(actor, request, { citations: quotes, origins: [...new Set([...base.origins, ...origins])] });
    if (isProposal) {
      await refuseTwin(context, tx, base, editedColumns(base, edit).statementKey);
      await tx.memory.update({ where: { id }, data: proposalColumns(current, edit), select: { id: true } });
    } else {
      await applyPreferenceEdit(context, tx, current, edit);
    }
    const details = { scope: "user", fields: editedFields(request) };
    const place = await placeOfPreference(tx, current);
    await audit(context, tx, actor, { action: "memory.edited", targets: [id], details, place });
    const edited = await requirePreference(context, tx, actor, id);
    await inSameTransaction?.(tx, edited);
    return edited;
  });
}

/** Only a keyed hash is kept of the earlier wording, since its billing entity's owners can read a preference. */
export async function applyPreferenceEdit(context: Context, tx: Tx, current: MemoryRow, edit: MemoryEdit) {
  const { id } = current;
  const columns = editedColumns(current, edit);
  await refuseTwin(context, tx, current, columns.statementKey);
  if (columns.statementKey !== current.statementKey) await retireStatements(context, tx, [current]);
  // A repeat may have added an origin while the edit waited.
  const origins = [...new Set([...current.origins, ...(edit.changes.origins ?? [])])];
  await tx.memory.update({
    where: { id },
    data: { ...columns, origins, wordings: { deleteMany: {} }, version: { increment: 1 } },
    select: { id: true },
  });
  const { replacesIds } = edit.changes;
  const holder = { scope: "user", id: current.authorId as bigint } as const;
  if (replacesIds)
    await linkReplaced(context, tx, holder, id, await liveIds(tx, holder, replacesIds, context.clock.now()), true);
}

async function refuseTwin(context: Context, tx: Tx, memory: MemoryRow, statementKey: string): Promise<void> {
  const { id, scope, authorId, billingType, billingId } = memory;
  const where = { scope, authorId, billingType, billingId, statementKey, ...unexpired(context), id: { not: id } };
  const twin = await tx.memory.findFirst({ where, select: { id: true } });
  if (!twin) return;
  throw new IbidError(
    "invalid_request",
    `Another preference already says this: search for ${shortId(twin.id)} to see it. Delete one of the two instead.`,
  );
}

/** A preference has earlier wordings only from an old release or an import. */
export async function deletePreferenceWordings(context: Context, actor: Actor, id: string): Promise<void> {
  await openToChange(context, actor, id);
  await context.db.wording.deleteMany({ where: { memoryId: id } });
}
