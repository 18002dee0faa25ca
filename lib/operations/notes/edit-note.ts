import { IbidError } from "../../base/errors.ts";
import type { Actor } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { noteEdit } from "../../domain/notes/requests.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Context } from "../context.ts";
import { openAsAuthor, openOwnPreferences } from "../preferences/preference.ts";
import { noteNotFound } from "./delete-notes.ts";
import { readNote, revisionOf } from "./list-notes.ts";
import { writeNotes } from "./notebook.ts";
import { auditWrite, contentOf, expiryOf } from "./save-note.ts";

export interface NoteVersion {
  path: string;
  text: string;
  revision: string;
}

/**
 * Replaces a note's text, which also approves it; so only on the page. If the note has changed since `revision`, nothing
 * is saved, and `newer` is what it says now.
 */
export async function editNote(
  context: Context,
  asker: Actor,
  id: string,
  input: unknown,
): Promise<{ newer: NoteVersion | null }> {
  if (openOwnPreferences(asker).via !== "page")
    throw new IbidError("forbidden", "A token edits notes with the memory tool's commands.");
  const { actor } = await openAsAuthor(context, asker);
  const { text, revision } = parseRequest(noteEdit, input);
  const { userId } = actor;
  const found = isId(id) && (await context.db.note.findFirst({ where: { id, userId } }));
  if (!found) throw noteNotFound();
  await readNote(context, actor, found);
  const content = contentOf(text);
  return writeNotes(context, userId, async (tx) => {
    const note = await tx.note.findUnique({ where: { id } });
    if (!note) throw noteNotFound();
    if (revisionOf(note) !== revision)
      return { newer: { path: note.path, text: note.text, revision: revisionOf(note) } };
    const stamp = { updatedAt: context.clock.now(), expiresAt: expiryOf(context, note.path) };
    const data = { ...content, ...stamp, waiting: false, approvedPath: null, approvedText: null };
    await tx.note.update({ where: { id }, data, select: { id: true } });
    await auditWrite(context, tx, { actor, userId }, "note.edited", [note]);
    if (note.waiting) await auditWrite(context, tx, { actor, userId }, "note.approved", [note]);
    return { newer: null };
  });
}
