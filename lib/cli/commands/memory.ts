import { Argument, type Command, Option } from "commander";
import { agentNames } from "../../domain/agent-names.ts";
import { memoryStates } from "../../domain/memory.ts";
import { count, matching, outputOption, repeated, repository } from "./arguments.ts";

const memoryId = matching(/^[\w-]{1,64}$/, "Give a memory's id, as `ibid list` shows it.");

const ENABLE_MEMORY = ["--enable-memory", "use memory even where CI is set"] as const;

export function addMemoryCommands(program: Command): void {
  const command = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option("--repo <owner/name>", "the repository (default: IBID_REPOSITORY, or from the git remotes)", repository)
      .addOption(outputOption());

  command("status", "show whether facts and preferences are allowed, and who blocks them").action(async (options) =>
    (await import("../status.ts")).status(options),
  );
  for (const state of ["on", "off"] as const) {
    command(state, `turn memory ${state} on this machine, for every repository`).action(async (options) =>
      (await import("../status.ts")).turn(state, options),
    );
  }

  command("remember", "store a fact about this repository, or a preference of your own")
    .argument("<text>", "one statement, in quotes")
    .option("--cite <citation>", "the evidence, such as src/a.ts:10-14; repeatable (default: your words)", repeated)
    .option("--me", "store it as your preference, for every repository")
    .option("--subject <topic>", "its topic in a word or two")
    .option("--reason <text>", "why it matters")
    .option("--path <glob>", "the files that it applies to; repeatable", repeated)
    .option("--replaces <id>", "a memory that it corrects; repeatable", repeated)
    .action(async (text, options) => (await import("../remember.ts")).remember(text, options));

  command("recall", "show what an agent would be told, verified against the working tree")
    .argument("[task...]", "what you are about to do (default: the most useful memories)")
    .option("--path <file>", "a file that the task concerns; repeatable", repeated)
    .option("--ref <ref>", "verify at this pushed branch, tag or commit instead")
    .option("--limit <number>", "at most this many facts (default: 20)", count)
    .option("--max-chars <number>", "at most this much text for an agent (default: 8000)", count)
    .action(async (task, options) => (await import("../recall.ts")).printRecall(task, options));

  command("list", "list the repository's facts, as they stand on its default branch")
    .option("--me", "list your preferences instead")
    .addOption(new Option("--state <state>", "which ones").choices(memoryStates).default("active"))
    .action(async (options) => (await import("../list.ts")).list(options));

  command("forget", "delete a memory of your own, or downvote someone else's")
    .argument("<id>", "the memory's id", memoryId)
    .action(async (id, options) => (await import("../forget.ts")).forget(id, options));

  command("verify", "check every fact against the working tree; exits 1 if any is stale").action(async (options) =>
    (await import("../verify.ts")).verify(options),
  );

  command("recheck", "show the facts whose code has changed, or say whether one still holds")
    .argument("[id]", "the fact to answer for", memoryId)
    .addArgument(new Argument("[answer]", "whether it is still true").choices(["holds", "wrong"]))
    .option("--cite <citation>", "where the code is now, if it moved or is gone; repeatable", repeated)
    .option("--fact <text>", "with `wrong`: the corrected sentence")
    .option("--ref <ref>", "at this pushed branch, tag or commit (default: the working tree)")
    .option("--limit <number>", "show at most this many", count, 30)
    .action(async (id, answer, options, self: Command) => {
      if (!answer && (id || options.cite || options.fact))
        self.error("Give the fact's id and your answer, as in `ibid recheck ID holds`.");
      await (await import("../recheck.ts")).recheck(id, answer, options);
    });

  program
    .command("mcp")
    .description("serve the memory tools to a coding agent, over MCP on stdio")
    .option("--read-only", "offer no tool that stores, votes or forgets; for sub-agents")
    .option(...ENABLE_MEMORY)
    .action(async (options) => (await import("../mcp.ts")).mcp(options));

  // Declared only for --help: main.ts runs this command without loading commander.
  program
    .command("context")
    .description("print the memories that fit an agent's hook event; always exits 0, within two seconds")
    .option("--client <name>", `in the hook format of ${agentNames.join(", ")} (default: plain text)`)
    .option("--event <name>", "the client's name for the event, if the hook's input has none")
    .option("--task <text>", "what the agent is about to do (default: the hook's prompt)")
    .option("--explain", "show what would be sent and where, and send nothing")
    .option("--uncounted", "leave this run out of the usage counts")
    .option(...ENABLE_MEMORY);
}
