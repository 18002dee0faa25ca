import { z } from "zod";
import { bytes, characters, notEmpty, repositoryName, sessionId } from "../fields.ts";
import { limits } from "../limits.ts";
import { entityTypes } from "../memory.ts";
import { parseNotePath } from "./path.ts";

export const noteCommands = ["view", "create", "str_replace", "insert", "delete", "rename"] as const;

const path = characters(limits.notePathCharacters);
const text = bytes(limits.noteBytes);
const lineRange = z
  .tuple([z.int(), z.int()], "must be two numbers, such as [1, 20]")
  .meta({ minItems: 2, maxItems: 2 });
const place = { repository: repositoryName.optional(), session: sessionId.optional() };

const command = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({ command: z.literal(name), ...shape, ...place });

export const noteCommand = z.discriminatedUnion(
  "command",
  [
    command("view", {
      path,
      view_range: lineRange.optional(),
    }),
    command("create", { path, file_text: text }),
    command("str_replace", { path, old_str: text.min(1, notEmpty), new_str: text }),
    command("insert", { path, insert_line: z.int().min(0), insert_text: text.optional(), new_str: text.optional() }),
    command("delete", { path }),
    command("rename", { old_path: path, new_path: path }),
  ],
  `must be one of ${noteCommands.join(", ")}`,
);

export type NoteCommand = z.output<typeof noteCommand>;

export function pathOf(request: NoteCommand): string {
  return parseNotePath(request.command === "rename" ? request.old_path : request.path);
}

export const noteEdit = z.object({ text, revision: z.string() });

const billingEntity = z.object({ type: z.enum(entityTypes), login: characters(100), id: z.int().optional() });

export const noteImport = z.strictObject({
  path,
  text,
  ...place,
  billingEntity: billingEntity.optional().describe("Its owner, if not your default billing entity."),
  dryRun: z.boolean().optional(),
  onConflict: z.enum(["skip", "error"]).optional(),
});

/** One line of an export of notes. */
export const exportedNote = z.object({
  type: z.literal("note"),
  version: z.literal(1),
  path: z.string(),
  text: z.string(),
  repository: z.string().optional(),
  session: z.string().optional(),
  /** Release 0.1.0 wrote none. */
  billingEntity: billingEntity.optional(),
});

export type ExportedNote = z.output<typeof exportedNote>;
