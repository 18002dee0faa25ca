import { randomUUID } from "node:crypto";

// Rows as in rows.ts, for notes.

const create = (folder = "") => ({ command: "create", path: `/memories/${folder}${randomUUID()}.md`, file_text: "So" });
const own = { on: ["user"], needs: "self", personal: true };
const post =
  (path) =>
  (_, [body]) => ["POST", path, body];

/** Its id and revision, which only its person can learn. */
async function newNote(_, { stack, caller }) {
  const [api, request] = [stack.api(caller.login ?? "writer"), create()];
  await api.post("/user/notes", request);
  return (await api.get("/user/notes?limit=100")).body.items.find(({ content }) => content?.path === request.path);
}

export const noteRows = [
  { operation: "runNoteCommand", ...own, writes: true, args: () => [create()], route: post("/user/notes") },
  {
    operation: "importNote",
    ...own,
    writes: true,
    args: () => [{ path: create().path, text: "So" }],
    route: post("/user/notes/import"),
  },
  { operation: "listNotes", ...own, args: () => [{}], route: () => ["GET", "/user/notes"] },
  { operation: "exportNotes", ...own, args: () => [], route: () => ["GET", "/user/notes/export"] },
  ...["approveNote", "rejectNoteEdit", "editNote"].map((operation) => ({
    operation,
    ...own,
    pagesOnly: true,
    async args(...context) {
      const { id, content } = await newNote(...context);
      return [id, { revision: content.revision, text: "Thus" }];
    },
    writes: true,
  })),
  {
    operation: "deleteNote",
    ...own,
    writes: true,
    args: async (...context) => [(await newNote(...context)).id],
    route: (_, [id]) => ["DELETE", `/user/notes/${id}`],
  },
  {
    operation: "deleteAllNotes",
    ...own,
    writes: true,
    admin: true,
    args: () => [],
    route: () => ["DELETE", "/user/notes"],
  },
];
