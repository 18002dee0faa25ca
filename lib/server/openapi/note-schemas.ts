import { z } from "zod";
import { noteScopes } from "../../domain/notes/path.ts";
import { noteCommand, noteImport } from "../../domain/notes/requests.ts";
import { type AnswerOf, describes } from "./describes.ts";
import { entity, pageOf, time } from "./memory-schemas.ts";

const content = z.object({
  path: z.string(),
  text: z.string(),
  revision: z.string(),
  repository: z.string().nullable(),
  session: z.string().nullable(),
  approved: z
    .object({ path: z.string(), text: z.string() })
    .optional()
    .describe("While an edit waits: what sessions start with."),
});

const note = z.object({
  id: z.string(),
  scope: z.enum(noteScopes),
  content: content.nullable().describe("Null while you cannot read its repository."),
  lines: z.int(),
  shownLines: z.int().describe("How many of its lines an agent gets at the start of a session."),
  waiting: z.boolean().describe("It waits for your approval."),
  billingEntity: entity,
  updatedAt: time,
  expiresAt: time.nullable(),
});

export const noteSchemas = {
  NoteCommand: noteCommand,
  NoteImport: noteImport,
  NoteAnswer: describes<AnswerOf<"runNoteCommand">>()(z.object({ text: z.string() })),
  Notes: describes<AnswerOf<"listNotes">>()(pageOf(note)),
  ImportedNote: describes<AnswerOf<"importNote">>()(
    z.object({ outcome: z.enum(["created", "skipped"]), detail: z.string().optional() }),
  ),
};
