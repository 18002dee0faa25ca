import { answer, choice, type MemoryTool, repositoryArgument, text } from "./tool.ts";

export const voteMemory: MemoryTool = {
  name: "vote_memory",
  writes: true,
  describe: (local) => ({
    title: "Vote on a memory",
    description:
      "Upvote a memory that you checked and that helped: it ranks higher and is kept longer. Downvote one that you " +
      "found wrong or outdated; if you know what is right, also store that with replaces. " +
      "Do not vote on a memory that you only read.",
    inputSchema: {
      type: "object",
      properties: {
        id: text("The memory's id."),
        fact: text("Its exact text, if you have no id."),
        direction: choice(["upvote", "downvote"], "upvote: checked and helpful. downvote: wrong or outdated."),
        reason: text("What you checked, in a sentence."),
        repository: repositoryArgument(local, "Needed to find a fact by its text."),
      },
      required: ["direction"],
    },
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  }),
  async call(args, { backend }) {
    await backend.vote(args);
    return answer(`Recorded your ${args.direction}.`);
  },
};
