import { z } from "zod";
import { memoryId } from "../domain/fields.ts";
import { reportAnswer } from "../domain/memory.ts";
import { parseRequest } from "../domain/parse-request.ts";
import { answer, choice, type MemoryTool, text, texts } from "./tool.ts";

const target = z.object({ id: memoryId });

export const recheckMemory: MemoryTool = {
  name: "recheck_memory",
  writes: true,
  describe: (local) => ({
    title: "Re-check a memory",
    description:
      "Say whether a fact is still true after its code has changed: one that read_memories gave as edited, or one that " +
      "your own edit made stale. Read the code first. Your answer counts only where the code is as you see it, and " +
      "nobody is asked again.",
    inputSchema: {
      type: "object",
      properties: {
        id: text("The fact's id."),
        answer: choice(["holds", "wrong"], "holds: every part of it is still true. wrong: some part is not."),
        fact: text("With wrong: the corrected sentence, if there is one worth keeping."),
        citations: texts(
          "With holds or a corrected fact, if the code moved or is gone: the lines that show it now, as src/money.ts:3-9.",
        ),
        ref: text(
          local
            ? "Leave out: the working tree is used."
            : "The commit that read_memories named. By default, the default branch.",
        ),
      },
      required: ["id", "answer"],
    },
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  }),
  // The id names the repository, but models repeat it from their other calls.
  async call({ id, repository: _repository, ...request }, { backend }) {
    const memory = await backend.recheck(parseRequest(target, { id }).id, request);
    return answer(reportAnswer(memory));
  },
};
