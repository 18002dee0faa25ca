import type { Command } from "commander";
import { DEFAULT_DAYS } from "../../client/history/settings.ts";
import { count, outputOption, repository } from "./arguments.ts";

const load = () => import("../history.ts");

export function addHistoryCommands(program: Command): void {
  const history = program.command("history").description("keep and search your agents' sessions, on this machine only");
  const command = (name: string, description: string) =>
    history.command(name).description(description).addOption(outputOption());

  command("on", "start recording, with secrets masked")
    .option("--days <number>", `how long turns are kept (default: ${DEFAULT_DAYS})`, count)
    .action(async (options) => (await load()).turnOn(options));
  command("off", "stop recording, and keep agents from reading it; nothing is deleted").action(async (options) =>
    (await load()).turnOff(options),
  );
  command("status", "show whether it is on, and what it holds").action(async (options) =>
    (await load()).status(options),
  );
  command("import", "add Claude Code's transcripts and Copilot's session-store.db")
    .argument("[paths...]", "files or folders (default: where those agents keep them)")
    .action(async (paths, options) => (await load()).importSessions(paths, options));
  command("search", "find turns by their words, newest first; without words, list the sessions")
    .argument("[words...]", 'such as: retry timeout, or "what did I work on this week?"')
    .option("--days <number>", "only this far back", count)
    .option("--repo <owner/name>", "only in this repository", repository)
    .option("--limit <number>", "at most this many", count, 20)
    .action(async (words, options) => (await load()).search(words, options));
  command("sql", "run one read-only SELECT, and print each row as JSON")
    .argument("<query>", "over sessions, turns, checkpoints, session_files, session_refs and search_index")
    .action(async (query, options) => (await load()).sql(query, options));
  history
    .command("clear")
    .description("erase all of it, for good")
    .action(async () => (await load()).clear());

  // Declared only for --help: main.ts runs this command without loading commander.
  history
    .command("record")
    .description("record the event on standard input, for an agent's hook; always exits 0")
    .option("--client <name>", "the agent");
}
