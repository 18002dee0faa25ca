import { type Command, Option } from "commander";
import { outputOption, repository } from "./arguments.ts";

const repoOption = (description: string) =>
  new Option("--repo <owner/name>", `${description} (default: this work tree's)`).argParser(repository).conflicts("me");

export function addTransferCommands(program: Command): void {
  program
    .command("import")
    .description(
      "import memories from Ibid, Copilot, CodeRabbit, mem0, the MCP memory server or a rule file; or a folder of notes",
    )
    .argument("<file>", "or folder. The format is detected from the content; - reads standard input")
    .addOption(repoOption("the repository for records that name none"))
    .addOption(
      new Option("--into <owner/name>", "the repository for every record, whichever it names")
        .argParser(repository)
        .conflicts(["repo", "me"]),
    )
    .option("--me", "import records that name no repository as your preferences, or a folder as personal notes")
    .option("--encoding <name>", "the file's encoding, such as windows-1250 (default: detected)")
    .option("--dry-run", "say what would happen, and store nothing")
    .addOption(
      new Option("--on-conflict <action>", "for what is already stored").choices(["skip", "error"]).default("skip"),
    )
    .addOption(outputOption())
    .action(async (file, options) => (await import("../import.ts")).importMemories(file, options));

  program
    .command("export")
    .description("print a repository's facts, or your preferences")
    .addOption(repoOption("the repository"))
    .option("--me", "export your preferences")
    .addOption(
      new Option("--format <format>", "jsonl holds everything; markdown is for an instructions file")
        .choices(["jsonl", "markdown"])
        .default("jsonl"),
    )
    .action(async (options) => (await import("../export.ts")).exportMemories(options));
}
