import type { Command } from "commander";
import { outputOption } from "./arguments.ts";

export function addAuditCommand(program: Command): void {
  program
    .command("audit")
    .description("find lines of instruction files that name what the code has lost; needs no server")
    .argument("[folder]", "a folder of the checkout", ".")
    .addOption(outputOption().choices(["text", "json", "github"]))
    .action(async (folder, options) => (await import("../audit.ts")).audit(folder, options));
}
