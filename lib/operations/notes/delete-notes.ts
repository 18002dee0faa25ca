import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, refuseReadOnly, requireAdminScope } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { type AuditActor, type AuditPlace, audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { openOwnPreferences } from "../preferences/preference.ts";
import { writeNotes } from "./notebook.ts";

export const noteNotFound = () => new IbidError("not_found", "No such note. It may have been deleted.");

/** Call it inside `writeNotes`. With a `place`, the audit entries also appear in that entity's log. */
export async function deleteNoteRows(
  context: Context,
  tx: Tx,
  actor: AuditActor,
  where: Prisma.NoteWhereInput,
  place?: AuditPlace,
): Promise<number> {
  const notes = await tx.note.findMany({ where, select: { id: true, userId: true } });
  const targets = notes.map(({ id }) => id);
  await tx.note.deleteMany({ where: { id: { in: targets } } });
  await audit(context, tx, actor, { action: "note.deleted", targets, place: { ...place, userId: notes[0]?.userId } });
  return notes.length;
}

export async function deleteNotesWhere(
  context: Context,
  actor: AuditActor,
  where: Prisma.NoteWhereInput,
  place?: AuditPlace,
): Promise<number> {
  let deleted = 0;
  for (const { userId } of await context.db.note.groupBy({ by: ["userId"], where })) {
    deleted += await writeNotes(context, userId, (tx) =>
      deleteNoteRows(context, tx, actor, { AND: [where, { userId }] }, place),
    );
  }
  return deleted;
}

/** Whatever the policy, and whether or not the person can still read a note's repository. */
async function deleteOwn(context: Context, asker: Actor, where: Prisma.NoteWhereInput): Promise<number> {
  const actor = openOwnPreferences(asker);
  refuseReadOnly(actor, "delete notes");
  return deleteNotesWhere(context, actor, { ...where, userId: actor.userId });
}

export async function deleteNote(context: Context, actor: Actor, id: string): Promise<void> {
  if ((await deleteOwn(context, actor, { id: isId(id) ? id : "" })) === 0) throw noteNotFound();
}

export async function deleteAllNotes(context: Context, actor: Actor) {
  requireAdminScope(actor, "delete all notes");
  return { deleted: await deleteOwn(context, actor, {}) };
}
