import { IbidError, isIbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import { keepApprovedVersions } from "../../db/note-queries.ts";
import type { Actor } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { type Edit, insertAfter, replaceOnce, viewEdit, viewLines } from "../../domain/notes/edits.ts";
import { listFolder } from "../../domain/notes/listing.ts";
import { isScopeRoot, isWithin, parseNotePath, ROOT, scopeOf } from "../../domain/notes/path.ts";
import { type NoteCommand, noteCommand, pathOf } from "../../domain/notes/requests.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Context } from "../context.ts";
import { deleteNoteRows } from "./delete-notes.ts";
import { keyOf, type NoteAccess, notesAt, openNotes, writeNotes } from "./notebook.ts";
import { auditWrite, contentOf, createNote, expiryOf, notesBeside, requireFree, stampOf } from "./save-note.ts";

const WAITS =
  "It waits for the user's approval in Ibid's settings, and until then a session starts without this change.";

/** One command of the `memory` tool. The answer is for a model to read. */
export async function runNoteCommand(context: Context, actor: Actor, input: unknown): Promise<{ text: string }> {
  const request = parseRequest(noteCommand, input);
  const path = pathOf(request);
  guardText("path", path);
  const noteAccess = await openFor(context, actor, request, path);
  if (request.command === "view") return { text: await view(context, noteAccess, path, request.view_range) };
  const text = await change(context, noteAccess, path, request);
  return { text: noteAccess.needsApproval && request.command !== "delete" ? `${text}\n${WAITS}` : text };
}

/** Agents send their repository with every command, so an unknown one is an error only for repository notes. */
async function openFor(context: Context, actor: Actor, { command, repository, session }: NoteCommand, path: string) {
  const intent = { scope: scopeOf(path), writes: command !== "view" };
  if (intent.scope === "repository" || (path === ROOT && repository && !intent.writes)) {
    try {
      return await openNotes(context, actor, intent, { repository, session });
    } catch (error) {
      if (path !== ROOT || !isIbidError(error, "not_found")) throw error;
    }
  }
  return openNotes(context, actor, intent, { session });
}

function nothingAt(path: string): IbidError {
  return new IbidError("not_found", `There is no note at ${path}. View ${ROOT} to list what there is.`);
}

async function view(context: Context, noteAccess: NoteAccess, path: string, range?: number[]): Promise<string> {
  const where = notesAt(context, noteAccess);
  const note = await context.db.note.findFirst({ where: { ...where, path } });
  if (note) {
    const expiresAt = expiryOf(context, path);
    if (expiresAt) await context.db.note.updateMany({ where: { id: note.id }, data: { expiresAt } });
    return viewLines(path, note.text, range);
  }
  const all = await context.db.note.findMany({ where, select: { path: true, lines: true } });
  const below = all.filter((other) => isWithin(other.path, path));
  if (below.length === 0 && !isScopeRoot(path)) throw nothingAt(path);
  return listFolder(path, below);
}

async function change(
  context: Context,
  noteAccess: NoteAccess,
  path: string,
  request: Exclude<NoteCommand, { command: "view" }>,
): Promise<string> {
  const write = <T>(work: (tx: Tx) => Promise<T>) => writeNotes(context, noteAccess.userId, work);

  const edit = (apply: (text: string) => Edit) =>
    write(async (tx) => {
      const note = await tx.note.findFirst({ where: { ...keyOf(noteAccess, scopeOf(path)), path } });
      if (!note) throw nothingAt(path);
      const edited = apply(note.text);
      const data = { ...contentOf(edited.text), ...stampOf(context, noteAccess, path) };
      if (noteAccess.needsApproval) await keepApprovedVersions(tx, [note]);
      await tx.note.update({ where: { id: note.id }, data, select: { id: true } });
      await auditWrite(context, tx, noteAccess, "note.edited", [note]);
      return `Edited ${path}:\n${viewEdit(edited)}`;
    });

  switch (request.command) {
    case "create": {
      const content = contentOf(request.file_text);
      await write((tx) => createNote(context, tx, noteAccess, path, content));
      return `Created ${path}.`;
    }
    case "str_replace":
      return edit((text) => replaceOnce(text, request.old_str, request.new_str));
    case "insert":
      return edit((text) => insertAfter(text, request.insert_line, request.insert_text ?? request.new_str));
    case "delete":
      return write((tx) => remove(context, tx, noteAccess, path));
    case "rename":
      return write((tx) => rename(context, tx, noteAccess, path, parseNotePath(request.new_path)));
  }
}

async function remove(context: Context, tx: Tx, noteAccess: NoteAccess, path: string): Promise<string> {
  if (path === ROOT) {
    throw new IbidError("invalid_request", `${ROOT} itself cannot be deleted. Delete the notes or folders in it.`);
  }
  const ids = (await notesBeside(tx, noteAccess, path)).filter((note) => isWithin(note.path, path)).map(({ id }) => id);
  if (ids.length === 0) throw nothingAt(path);
  await deleteNoteRows(context, tx, noteAccess.actor, { id: { in: ids } });
  return `Deleted ${path}${ids.length > 1 ? `, with ${ids.length} notes` : ""}.`;
}

async function rename(context: Context, tx: Tx, noteAccess: NoteAccess, from: string, to: string): Promise<string> {
  const refuse = (detail: string) => new IbidError("invalid_request", detail);
  if (scopeOf(from) !== scopeOf(to))
    throw refuse("A rename stays within a scope. Create the note in the other instead.");
  if (isScopeRoot(from)) throw refuse(`${from} itself cannot be renamed.`);
  const notes = await notesBeside(tx, noteAccess, from);
  const moved = notes.filter(({ path }) => isWithin(path, from));
  if (moved.length === 0) throw nothingAt(from);
  requireFree(to, notes);
  if (isWithin(to, from)) throw refuse("A folder cannot be moved into itself.");
  if (noteAccess.needsApproval) await keepApprovedVersions(tx, moved);
  for (const note of moved) {
    const path = to + note.path.slice(from.length);
    requireFree(path, []);
    const data = { path, ...stampOf(context, noteAccess, path) };
    await tx.note.update({ where: { id: note.id }, data, select: { id: true } });
  }
  await auditWrite(context, tx, noteAccess, "note.edited", moved);
  return `Renamed ${from} to ${to}.`;
}
