import { noteCommands } from "../domain/notes/requests.ts";
import { answer, choice, type MemoryTool, repositoryArgument, text } from "./tool.ts";

const SCOPES =
  "/memories/ is personal and lasting, and its first 200 lines come at the start of each session. " +
  "/memories/repo/ is for this repository, and its MEMORY.md comes too. /memories/session/ is for this conversation, and goes 14 days after its last use.";

const writing = {
  file_text: text("create: the whole text. It fails if the note exists."),
  old_str: text("str_replace: text that is in the note exactly once."),
  new_str: text("str_replace: what takes its place."),
  insert_line: { type: "integer", minimum: 0, description: "insert: after this line; 0 for the top." },
  insert_text: text("insert: the new lines."),
  old_path: text("rename: a note or a folder."),
  new_path: text("rename: a free path in the same scope."),
};

export const notes: MemoryTool = {
  name: "memory",
  writes: ({ command }) => command !== undefined && command !== "view",
  describe: (local, readOnly) => ({
    title: "Working notes",
    description: readOnly
      ? `View the user's private notes, or list a folder of them. ${SCOPES}`
      : `Keep free-form notes that only this user's agents read: plans, progress, findings. ${SCOPES} ` +
        "Keep them short, and view a folder before you add to it. What the whole team should know belongs in " +
        "store_memory. Never write secrets, or personal or confidential data.",
    inputSchema: {
      type: "object",
      properties: {
        command: choice(readOnly ? ["view"] : [...noteCommands], "What to do. A folder is deleted with all in it."),
        path: text("Such as /memories/habits.md. Viewing a folder lists two levels."),
        view_range: {
          type: "array",
          items: { type: "integer" },
          description: "view: the first and last line, from 1.",
        },
        ...(!readOnly && writing),
        repository: repositoryArgument(local, "Required under /memories/repo/."),
        session: text(
          local
            ? "Leave out: it is this one."
            : "Required under /memories/session/: any id, kept for this conversation.",
        ),
      },
      required: ["command"],
    },
    annotations: { readOnlyHint: readOnly, destructiveHint: !readOnly, openWorldHint: false },
  }),
  async call(args, { backend }) {
    return answer((await backend.note(args)).text);
  },
};
