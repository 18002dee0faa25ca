import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, refuseReadOnly, requireAdminScope } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { type AuditActor, audit } from "../accounts/audit.ts";
import { type DeletionLog, deletionLog } from "../accounts/deletion-log.ts";
import type { Context } from "../context.ts";
import { openOwnPreferences } from "../preferences/preference.ts";
import { writeNotes } from "./notebook.ts";

export const noteNotFound = () => new IbidError("not_found", "No such note. It may have been deleted.");

/** Call it inside `writeNotes`. Without a `log`, each note gets an audit entry. */
export async function deleteNoteRows(
  context: Context,
  tx: Tx,
  actor: AuditActor,
  where: Prisma.NoteWhereInput,
  log?: DeletionLog,
): Promise<number> {
  const notes = await tx.note.findMany({ where, select: { id: true, userId: true } });
  const targets = notes.map(({ id }) => id);
  await tx.note.deleteMany({ where: { id: { in: targets } } });
  const place = { userId: notes[0]?.userId };
  if (log)
    await log(
      tx,
      notes.map(() => ({ place })),
    );
  else await audit(context, tx, actor, { action: "note.deleted", targets, place });
  return notes.length;
}

export async function deleteNotesWhere(
  context: Context,
  actor: AuditActor,
  where: Prisma.NoteWhereInput,
  log?: DeletionLog,
): Promise<number> {
  let deleted = 0;
  for (const { userId } of await context.db.note.groupBy({ by: ["userId"], where })) {
    deleted += await writeNotes(context, userId, (tx) =>
      deleteNoteRows(context, tx, actor, { AND: [where, { userId }] }, log),
    );
  }
  return deleted;
}

/** Whatever the policy, and whether or not the person can still read a note's repository. */
async function deleteOwn(
  context: Context,
  asker: Actor,
  where: Prisma.NoteWhereInput,
  log?: DeletionLog,
): Promise<number> {
  const actor = openOwnPreferences(asker);
  refuseReadOnly(actor, "delete notes");
  return deleteNotesWhere(context, actor, { ...where, userId: actor.userId }, log);
}

export async function deleteNote(context: Context, actor: Actor, id: string): Promise<void> {
  if ((await deleteOwn(context, actor, { id: isId(id) ? id : "" })) === 0) throw noteNotFound();
}

export async function deleteAllNotes(context: Context, actor: Actor) {
  requireAdminScope(actor, "delete all notes");
  const log = deletionLog(context, actor, {
    action: "note.deleted",
    target: actor.login,
    place: { userId: actor.userId },
  });
  return { deleted: await deleteOwn(context, actor, {}, log) };
}
