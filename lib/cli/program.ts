import { Command } from "commander";
import { packageVersion } from "../base/package-path.ts";
import { addAuditCommand } from "./commands/audit.ts";
import { addHistoryCommands } from "./commands/history.ts";
import { addMemoryCommands } from "./commands/memory.ts";
import { addServerCommands } from "./commands/server.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { addTransferCommands } from "./commands/transfer.ts";

/** Commands are imported lazily, so that none loads the others' dependencies. */
export async function parseAndRun(): Promise<void> {
  const program = new Command("ibid")
    .description("A memory for coding agents that checks every fact against the code.")
    .version(packageVersion())
    .showHelpAfterError("Add --help for usage.")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));
  for (const add of [
    addSetupCommands,
    addMemoryCommands,
    addAuditCommand,
    addTransferCommands,
    addHistoryCommands,
    addServerCommands,
  ])
    add(program);
  await program.parseAsync();
}
