import { approvedTexts } from "../../db/note-queries.ts";
import { BRIEFING, type Briefing } from "../../domain/notes/briefing.ts";
import { linesOf, linesThatFit } from "../../domain/notes/lines.ts";
import { byPath, noteScopes, scopeOf } from "../../domain/notes/path.ts";
import type { Context } from "../context.ts";
import { type NoteLocation, notesAt } from "./notebook.ts";

export function inBriefingOrder(a: { path: string }, b: { path: string }): number {
  return noteScopes.indexOf(scopeOf(a.path)) - noteScopes.indexOf(scopeOf(b.path)) || byPath(a, b);
}

/** Where Claude Code's memory keeps a line for each of its other notes. */
const REPOSITORY_INDEX = "/memories/repo/MEMORY.md";

/** The first 200 lines of the personal notes and of the repository's index, and the names of all. It checks no permission. */
export async function briefNotes(
  context: Context,
  location: NoteLocation,
  notesVersion: number,
): Promise<Briefing | undefined> {
  const { userId } = location;
  // A cached count saves most recalls a query.
  const count = () => context.db.note.count({ where: { userId } });
  if ((await context.recent(`notes ${userId} ${notesVersion}`, count)) === 0) return undefined;

  const where = notesAt(context, location);
  const select = { id: true, path: true, lines: true, waiting: true, approvedPath: true };
  const all = await context.db.note.findMany({ where, select });
  if (all.length === 0) return undefined;
  const edited = all.filter(({ approvedPath }) => approvedPath);
  const approvedLines = await readApproved(context, edited);
  const notes = all
    .filter(({ waiting, approvedPath }) => !waiting || approvedPath)
    .map(({ id, path, approvedPath, lines }) => ({
      id,
      path: approvedPath ?? path,
      lines: approvedLines.get(id)?.length ?? lines,
    }))
    .sort(inBriefingOrder);
  let before = 0;
  const opening = notes.filter(({ path, lines }) => {
    before += lines;
    return path === REPOSITORY_INDEX || (scopeOf(path) === "personal" && before - lines < BRIEFING.lines);
  });
  const linesById = await readApproved(context, opening);
  const left = { ...BRIEFING };
  const files = notes.map(({ id, path, lines }) => {
    const whole = linesById.get(id);
    if (path === REPOSITORY_INDEX) left.lines = BRIEFING.lines;
    const shown = linesThatFit(whole?.slice(0, left.lines) ?? [], left.characters);
    left.lines = whole && shown.length < whole.length ? 0 : left.lines - shown.length;
    left.characters -= shown.join("").length + shown.length;
    return { path, lines: whole?.length ?? lines, shown };
  });
  return { files, waiting: all.filter(({ waiting }) => waiting).length };
}

/** Checks approval again in the query, since an agent may have written after the list was read. */
async function readApproved(context: Context, notes: { id: string }[]): Promise<Map<string, string[]>> {
  if (notes.length === 0) return new Map();
  const ids = notes.map(({ id }) => id);
  const rows = await approvedTexts(context.db, ids);
  return new Map(rows.map(({ id, text }) => [id, linesOf(text)]));
}
