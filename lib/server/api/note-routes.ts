import { z } from "zod";
import { noteCommand, noteImport } from "../../domain/notes/requests.ts";
import { deletedCount, pageOf } from "../../domain/responses.ts";
import { noteListRequest, noteView } from "../../operations/notes/list-notes.ts";
import { importedNote } from "../../operations/notes/transfer-notes.ts";
import { jsonLines, route, sendDownload } from "./route.ts";

export const noteRoutes = [
  route("POST /user/notes", "runNoteCommand", "Run a command of the memory tool", {
    body: noteCommand.meta({ id: "NoteCommand" }),
    response: z.object({ text: z.string() }).meta({ id: "NoteAnswer" }),
    handle: (operations, { actor, body }) => operations.runNoteCommand(actor, body),
  }),
  route("GET /user/notes", "listNotes", "List all your notes", {
    query: noteListRequest,
    response: pageOf(noteView).meta({ id: "Notes" }),
    handle: (operations, { actor, query }) => operations.listNotes(actor, query),
  }),
  route("DELETE /user/notes", "deleteAllNotes", "Delete all your notes", {
    response: deletedCount,
    handle: (operations, { actor }) => operations.deleteAllNotes(actor),
  }),
  route("DELETE /user/notes/{id}", "deleteNote", "Delete a note", {
    handle: (operations, { actor, id }) => operations.deleteNote(actor, id),
  }),
  route("POST /user/notes/import", "importNote", "Create a note unless its path is taken", {
    body: noteImport.meta({ id: "NoteImport" }),
    response: importedNote.meta({ id: "ImportedNote" }),
    handle: (operations, { actor, body }) => operations.importNote(actor, body),
  }),
  route("GET /user/notes/export", "exportNotes", "Download your notes", {
    openapi: { responses: jsonLines("OK") },
    handle: async (operations, { call, actor }) => sendDownload(call, await operations.exportNotes(actor)),
  }),
];
