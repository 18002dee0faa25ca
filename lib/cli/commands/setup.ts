import { type Command, InvalidArgumentError } from "commander";
import { type AgentName, agentNamed, agentNames } from "../../domain/agent-names.ts";
import { LOGIN_MINUTES } from "../../domain/login.ts";
import { matching, outputOption } from "./arguments.ts";

const seconds = (value: string) => Number(matching(/^[1-9]\d{0,3}$/, "Give a number from 1 to 9999.")(value));

function oneMoreAgent(value: string, earlier: AgentName[] = []): AgentName[] {
  const name = agentNamed(value);
  if (!name) throw new InvalidArgumentError(`Choose from ${agentNames.join(", ")}.`);
  return [...earlier, name];
}

export function addSetupCommands(program: Command): void {
  program
    .command("login")
    .description("sign in through a browser, on this machine or another")
    .option("--url <url>", "the server (default: IBID_URL, or the last one)")
    .option("--no-browser", "only print the link")
    .option("--wait <seconds>", "how long to wait for approval", seconds, LOGIN_MINUTES * 60)
    .action(async (options) => (await import("../login.ts")).login(options));

  program
    .command("logout")
    .description("revoke the saved token, and forget it")
    .action(async () => (await import("../login.ts")).logout());

  program
    .command("init")
    .description("add Ibid's MCP server and hooks to this repository's agent settings")
    .option(
      "--client <name>",
      `${agentNames.join(", ")}; repeat it for several (default: those with files here)`,
      oneMoreAgent,
    )
    .option("--user", "write your own settings instead, which apply in every repository")
    .action(async (options) => (await import("../init.ts")).init(options));

  program
    .command("doctor")
    .description("test each link from agent to server, and name the broken one")
    .option("--enable-memory", "test as an agent that passes this where CI is set")
    .addOption(outputOption())
    .action(async (options) => (await import("../doctor.ts")).doctor(options));
}
