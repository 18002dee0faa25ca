import { BRIEFING, type Briefing } from "../../domain/notes/briefing.ts";
import { linesOf, linesThatFit } from "../../domain/notes/lines.ts";
import { byPath, noteScopes, scopeOf } from "../../domain/notes/path.ts";
import type { Context } from "../context.ts";
import { notesAt, type Whereabouts } from "./notebook.ts";

export function inBriefingOrder(a: { path: string }, b: { path: string }): number {
  return noteScopes.indexOf(scopeOf(a.path)) - noteScopes.indexOf(scopeOf(b.path)) || byPath(a, b);
}

/** The first 200 lines of the personal notes, and the names of all. Authorizes nobody. */
export async function briefNotes(
  context: Context,
  whereabouts: Whereabouts,
  notesVersion: number,
): Promise<Briefing | undefined> {
  const { userId } = whereabouts;
  // This spares most recalls a query.
  const count = () => context.db.note.count({ where: { userId } });
  if ((await context.recent(`notes ${userId} ${notesVersion}`, count)) === 0) return undefined;

  const where = notesAt(context, whereabouts);
  const all = await context.db.note.findMany({ where, select: { id: true, path: true, lines: true, waiting: true } });
  if (all.length === 0) return undefined;
  const notes = all.filter(({ waiting }) => !waiting).sort(inBriefingOrder);
  let before = 0;
  const opening = notes.filter(({ path, lines }) => {
    before += lines;
    return scopeOf(path) === "personal" && before - lines < BRIEFING.lines;
  });
  // An agent may have written since, and then the new text is not approved.
  const read = await context.db.note.findMany({
    where: { id: { in: opening.map(({ id }) => id) }, waiting: false },
    select: { id: true, text: true },
  });
  const linesById = new Map(read.map(({ id, text }) => [id, linesOf(text)]));
  const left = { ...BRIEFING };
  const files = notes.map(({ id, path, lines }) => {
    const whole = linesById.get(id);
    const shown = linesThatFit(whole?.slice(0, left.lines) ?? [], left.characters);
    left.lines = whole && shown.length < whole.length ? 0 : left.lines - shown.length;
    left.characters -= shown.join("").length + shown.length;
    return { path, lines: whole?.length ?? lines, shown };
  });
  return { files, waiting: all.length - notes.length };
}
