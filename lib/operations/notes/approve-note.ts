import { z } from "zod";
import { IbidError } from "../../base/errors.ts";
import type { Actor } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Context } from "../context.ts";
import { openOwnPreferences } from "../preferences/preference.ts";
import { noteNotFound } from "./delete-notes.ts";
import { revisionOf } from "./list-notes.ts";
import { writeNotes } from "./notebook.ts";
import { auditWrite } from "./save-note.ts";

const approval = z.object({ revision: z.string() });

/** On the page only, so that no agent approves its own writing; and only the text that the person saw. */
export async function approveNote(context: Context, asker: Actor, id: string, input: unknown): Promise<void> {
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
    await tx.note.update({ where: { id }, data: { waiting: false }, select: { id: true } });
    await auditWrite(context, tx, { actor, userId }, "note.approved", [note]);
  });
}
