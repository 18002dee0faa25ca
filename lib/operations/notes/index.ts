import { approveNote, rejectNoteEdit } from "./approve-note.ts";
import { deleteAllNotes, deleteNote } from "./delete-notes.ts";
import { listNotes } from "./list-notes.ts";
import { runNoteCommand } from "./run-note-command.ts";
import { exportNotes, importNote } from "./transfer-notes.ts";

export const noteOperations = {
  approveNote,
  deleteAllNotes,
  deleteNote,
  exportNotes,
  importNote,
  listNotes,
  rejectNoteEdit,
  runNoteCommand,
};
