import { addDays } from "../../base/clock.ts";
import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { formatBytes, limits, tooLarge } from "../../domain/limits.ts";
import { guardNote } from "../../domain/notes/guard-note.ts";
import { linesOf } from "../../domain/notes/lines.ts";
import { isScopeRoot, isWithin, scopeOf } from "../../domain/notes/path.ts";
import { audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { keyOf, type NoteAccess } from "./notebook.ts";

const SESSION_DAYS = 14;

/** The expiry of a note at this path that is used now. */
export function expiryOf(context: Context, path: string): Date | null {
  return scopeOf(path) === "session" ? addDays(context.clock.now(), SESSION_DAYS) : null;
}

/** The whole text passes the guard each time, or a secret could be written half in each of two edits. */
export function contentOf(text: string) {
  if (Buffer.byteLength(text) > limits.noteBytes)
    throw tooLarge("The note", formatBytes(limits.noteBytes), "Split it.");
  guardNote(text);
  return { text, lines: linesOf(text).length };
}

export function stampOf(context: Context, { needsApproval }: NoteAccess, path: string) {
  return {
    updatedAt: context.clock.now(),
    expiresAt: expiryOf(context, path),
    ...(needsApproval && { waiting: true }),
  };
}

/** The notes in the same scope as this path. */
export function notesBeside(tx: Tx, noteAccess: NoteAccess, path: string) {
  return tx.note.findMany({ where: keyOf(noteAccess, scopeOf(path)), select: { id: true, path: true } });
}

/** As in a file system, a path is a note or a folder, and nothing lies below a note. */
export function requireFree(path: string, taken: { path: string }[]): void {
  guardText("path", path);
  if ([...path].length > limits.notePathCharacters) {
    throw tooLarge("The path", `${limits.notePathCharacters} characters`, "Shorten it.");
  }
  const refuse = (detail: string) => new IbidError("conflict", `${detail} Nothing changed.`);
  if (taken.some((note) => note.path === path)) throw refuse(`${path} exists already.`);
  if (isScopeRoot(path) || taken.some((note) => isWithin(note.path, path))) throw refuse(`${path} is a folder.`);
  const above = taken.find((note) => isWithin(path, note.path));
  if (above) throw refuse(`${above.path} is a note, and not a folder.`);
}

export async function requireRoom(tx: Tx, noteAccess: NoteAccess, path: string): Promise<void> {
  requireFree(path, await notesBeside(tx, noteAccess, path));
  if ((await tx.note.count({ where: { userId: noteAccess.userId } })) >= limits.notesPerPerson) {
    throw tooLarge("Your list", `${limits.notesPerPerson} notes`, "Delete some first.");
  }
}

export async function createNote(
  context: Context,
  tx: Tx,
  noteAccess: NoteAccess,
  path: string,
  content: ReturnType<typeof contentOf>,
): Promise<void> {
  await requireRoom(tx, noteAccess, path);
  const data = { ...keyOf(noteAccess, scopeOf(path)), path, ...content, ...stampOf(context, noteAccess, path) };
  const created = await tx.note.create({ data, select: { id: true, path: true } });
  await auditWrite(context, tx, noteAccess, "note.created", [created]);
}

/** Written to the person's own log only. Session notes are left out, since there are too many. */
export function auditWrite(
  context: Context,
  tx: Tx,
  { actor, userId }: Pick<NoteAccess, "actor" | "userId">,
  action: "note.created" | "note.edited" | "note.approved",
  notes: { id: string; path: string }[],
): Promise<void> {
  const targets = notes.filter(({ path }) => scopeOf(path) !== "session").map(({ id }) => id);
  return audit(context, tx, actor, { action, targets, place: { userId } });
}
