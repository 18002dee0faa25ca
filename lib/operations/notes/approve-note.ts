import { z } from "zod";
import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import type { Note, Prisma } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { linesOf } from "../../domain/notes/lines.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Context } from "../context.ts";
import { openOwnPreferences } from "../preferences/preference.ts";
import { noteNotFound } from "./delete-notes.ts";
import { revisionOf } from "./list-notes.ts";
import { writeNotes } from "./notebook.ts";
import { auditWrite, requireFree } from "./save-note.ts";

const approval = z.object({ revision: z.string() });

export function approveNote(context: Context, asker: Actor, id: string, input: unknown): Promise<void> {
  return decide(context, asker, id, input, "note.approved", async () => ({}));
}

/** Puts the note back as it was last approved. */
export function rejectNoteEdit(context: Context, asker: Actor, id: string, input: unknown): Promise<void> {
  return decide(context, asker, id, input, "note.edited", async (tx, note) => {
    const { userId, billingType, billingId, repositoryId, session, approvedPath: path, approvedText: text } = note;
    if (path === null || text === null)
      throw new IbidError("invalid_request", "This note has never been approved. Delete it instead.");
    const where = { userId, billingType, billingId, repositoryId, session, id: { not: id } };
    if (path !== note.path) requireFree(path, await tx.note.findMany({ where, select: { path: true } }));
    return { path, text, lines: linesOf(text).length };
  });
}

/** On the page only, so that no agent approves its own writing; and only about the text that the person saw. */
async function decide(
  context: Context,
  asker: Actor,
  id: string,
  input: unknown,
  action: "note.approved" | "note.edited",
  columnsFor: (tx: Tx, note: Note) => Promise<Prisma.NoteUpdateInput>,
): Promise<void> {
  const actor = openOwnPreferences(asker);
  if (actor.via !== "page")
    throw new IbidError("forbidden", "Notes are approved in your settings, and not by a token.");
  const { revision } = parseRequest(approval, input);
  const { userId } = actor;
  await writeNotes(context, userId, async (tx) => {
    const note = isId(id) && (await tx.note.findFirst({ where: { id, userId } }));
    if (!note) throw noteNotFound();
    if (revisionOf(note) !== revision)
      throw new IbidError("conflict", "The note has changed. Reload, and read it again.");
    if (!note.waiting) return;
    const data = { ...(await columnsFor(tx, note)), waiting: false, approvedPath: null, approvedText: null };
    await tx.note.update({ where: { id }, data, select: { id: true } });
    await auditWrite(context, tx, { actor, userId }, action, [note]);
  });
}
