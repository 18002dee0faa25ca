import { withBriefing } from "../domain/notes/briefing.ts";
import { remarkOn } from "../domain/policy.ts";
import type { Recollection } from "../domain/recall.ts";
import { composeContradictions, MAX_CONTRADICTIONS } from "../domain/recall-text.ts";
import { answer, type MemoryTool, repositoryArgument, text, texts } from "./tool.ts";

export const readMemories: MemoryTool = {
  name: "read_memories",
  writes: false,
  describe: (local) => ({
    title: "Read memories",
    description:
      "Get what earlier sessions learned about this repository (conventions, commands, pitfalls) and the user's " +
      "preferences and notes. Call it at the start of a task, and again when you turn to another part of the code. " +
      `Each fact's citations are checked against ${local ? "the working tree" : "the code at ref"}, and stale ones are left out. ` +
      "One whose code was edited comes with the diff.",
    inputSchema: {
      type: "object",
      properties: {
        query: text("The task, in a sentence or two, with the names that it involves. Without it: the most useful."),
        paths: texts(`Files that you will read or change.${local ? " By default, the changed ones." : ""}`),
        loadedFiles: texts(
          "Instruction files that you have read already, such as AGENTS.md. Their rules are left out.",
        ),
        repository: repositoryArgument(local, "Without it you get preferences only."),
        ref: text(
          local ? "Leave out: the working tree is used." : "Branch, tag or commit. By default, the default branch.",
        ),
        limit: { type: "integer", minimum: 1, description: "At most this many facts (20)." },
        maxChars: { type: "integer", minimum: 1, description: "At most this much text (8000, and the notes)." },
        ...(!local && { session: text("The id that you give the memory tool, to have its session notes named.") }),
        surface: text("code-review or autofix, if that is your job. These get no preferences."),
      },
    },
    annotations: { readOnlyHint: true, openWorldHint: false },
  }),
  async call(args, { backend, clientName }) {
    // An invalid `maxChars` is refused by the recall itself, before it is used here.
    const limit = args.maxChars == null ? undefined : Number(args.maxChars);
    // The recall reports any failure that the two share.
    const found = (await backend.contradictions?.(args).catch(() => [])) ?? [];
    const whole = composeContradictions(found.slice(0, MAX_CONTRADICTIONS));
    const warning = whole.length < (limit ?? Number.POSITIVE_INFINITY) - 1 ? whole : "";
    const recalled = await withBriefing(
      (maxChars) => backend.recall({ notes: true, diffs: true, ...args, ...(maxChars && { maxChars }) }, clientName),
      limit && warning ? limit - warning.length - 1 : limit,
    );
    await recalled.countDeliveries();
    const given = [warning, recalled.text].filter(Boolean).join("\n") || whyNothing(recalled);
    const withRemark = [given, remarkOn(recalled.status)].filter(Boolean).join("\n");
    return answer(limit && withRemark.length > limit ? given : withRemark);
  },
};

function whyNothing({ status, omitted }: Recollection): string {
  if (omitted > 0) return "No memory fits in maxChars. Raise it.";
  const blocked = Object.entries(status).filter(([, { blockedBy }]) => blockedBy);
  const reasons = blocked.map(([kind, { blockedBy }]) => ` Recall of ${kind} is off (blocked by: ${blockedBy}).`);
  return `No memories apply.${reasons.join("")}`;
}
