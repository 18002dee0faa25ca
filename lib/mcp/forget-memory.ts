import { z } from "zod";
import { memoryId } from "../domain/fields.ts";
import { tellRestored } from "../domain/memory.ts";
import { parseRequest } from "../domain/parse-request.ts";
import { answer, type MemoryTool, text } from "./tool.ts";

// Checked here, because on stdio it becomes part of a URL.
const target = z.object({ id: memoryId });

const reports = {
  deleted: "Deleted the memory.",
  downvoted: "Someone else stored this memory, so it was downvoted and not deleted. Writers can delete it on its page.",
};

export const forgetMemory: MemoryTool = {
  name: "forget_memory",
  writes: true,
  describe: () => ({
    title: "Forget a memory",
    description:
      "Use when the user asks you to forget something, or you stored it by mistake. Deletes the user's own memory for " +
      "good, and downvotes anyone else's. To correct a memory, use store_memory with replaces instead.",
    inputSchema: { type: "object", properties: { id: text("The memory's id.") }, required: ["id"] },
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  }),
  async call(args, { backend }) {
    const forgotten = await backend.forget(parseRequest(target, args).id);
    return answer(reports[forgotten.outcome] + tellRestored(forgotten.restored));
  },
};
