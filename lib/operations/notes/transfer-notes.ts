import { z } from "zod";
import { IbidError } from "../../base/errors.ts";
import type { Actor, PersonActor } from "../../domain/access.ts";
import { parseNotePath, scopeOf } from "../../domain/notes/path.ts";
import { type ExportedNote, noteImport } from "../../domain/notes/requests.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { type Download, downloadOf } from "../download.ts";
import { billingEntityOf } from "../memories/memory-row.ts";
import { openOwnPreferences } from "../preferences/preference.ts";
import { ownNotes, readNote } from "./list-notes.ts";
import { keyOf, openNotes, writeNotes } from "./notebook.ts";
import { contentOf, createNote, requireRoom } from "./save-note.ts";

/** All that the person may read, whoever owns it and whatever the policy. */
export async function exportNotes(context: Context, asker: Actor): Promise<Download> {
  const actor = openOwnPreferences(asker);
  const notes = await ownNotes(context, actor);
  // Once the download has begun, a failure of GitHub could only cut it short.
  for (const note of new Map(notes.map((each) => [each.repositoryId, each])).values())
    await exportable(context, actor, note.id);
  const place = { userId: actor.userId };
  const details = { kind: "notes" };
  await audit(context, context.db, actor, { action: "export.downloaded", targets: [actor.login], details, place });
  return downloadOf("ibid-notes", exportedLines(context, actor, notes));
}

async function exportable(context: Context, actor: PersonActor, id: string) {
  const note = await context.db.note.findUnique({ where: { id } });
  return { note, content: note && (await readNote(context, actor, note, "not_found")) };
}

async function* exportedLines(context: Context, actor: PersonActor, notes: { id: string }[]) {
  for (const { id } of notes) {
    const { note, content } = await exportable(context, actor, id);
    if (!note || !content) continue;
    const { path, text, repository, session } = content;
    const place = { repository: repository ?? undefined, session: session ?? undefined };
    const owner = await billingEntityOf(context, { ...note, authorId: actor.userId, author: actor });
    const billingEntity = { ...owner, id: Number(note.billingId) };
    const record: ExportedNote = { type: "note", version: 1, path, ...place, billingEntity, text };
    yield `${JSON.stringify(record)}\n`;
  }
}

export const importedNote = z.object({ outcome: z.enum(["created", "skipped"]), detail: z.string().optional() });

export type ImportedNote = z.output<typeof importedNote>;

/** Like `create`, but a note that exists is left as it is, so that importing twice adds nothing. */
export async function importNote(context: Context, actor: Actor, input: unknown): Promise<ImportedNote> {
  const request = parseRequest(noteImport, input);
  const path = parseNotePath(request.path);
  const scope = scopeOf(path);
  const repository = scope === "repository" ? request.repository : undefined;
  const noteAccess = await openNotes(context, actor, { scope, writes: true }, { ...request, repository });
  const content = contentOf(request.text);
  return writeNotes(context, noteAccess.userId, async (tx) => {
    const known = await tx.note.findFirst({ where: { ...keyOf(noteAccess, scope), path }, select: { text: true } });
    if (known) {
      const detail =
        known.text === content.text ? "It is stored already." : "Another text has this path, and was kept.";
      if (request.onConflict === "error") throw new IbidError("conflict", detail);
      return { outcome: "skipped", detail };
    }
    await (request.dryRun ? requireRoom(tx, noteAccess, path) : createNote(context, tx, noteAccess, path, content));
    const tookDefault = !request.billingEntity && noteAccess.hasOtherSponsors;
    const remarks = [
      tookDefault && `It names no owner, so it belongs to your default billing entity, ${noteAccess.owner.login}.`,
      noteAccess.needsApproval && "It waits for your approval.",
    ];
    return { outcome: "created", detail: remarks.filter(Boolean).join(" ") || undefined };
  });
}
