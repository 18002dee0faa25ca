import { homedir } from "node:os";
import { createInterface } from "node:readline/promises";
import { SetupError } from "../base/errors.ts";
import { readConnection, readSettings, serverUrl } from "../client/settings.ts";
import { repositoryAgents, userAgents } from "../client/setup/agents.ts";
import { cloudAgentSteps } from "../client/setup/cloud-agent.ts";
import { findIbidOnPath, INSTALL_ADVICE } from "../client/setup/own-command.ts";
import { writeSettings } from "../client/setup/write-settings.ts";
import { findWorkspace } from "../client/workspace.ts";
import { type AgentName, agentNamed } from "../domain/agent-names.ts";

const parts = { server: "MCP server", hook: "hooks" };
const states = {
  added: "added to",
  upgraded: "upgraded in",
  present: "already in",
  customized: "kept as you changed it in",
};

export async function init({ client = [], user }: { client?: AgentName[]; user?: boolean }): Promise<void> {
  const root = user ? homedir() : (await findWorkspace(process.cwd()))?.root;
  if (!root)
    throw new SetupError("This folder is in no git work tree. Run `ibid init` inside a repository, or add --user.");
  const agents = user ? userAgents() : repositoryAgents;
  const choices = agents.map(({ name }) => name);
  const unfit = client.find((name) => !choices.includes(name));
  if (unfit) throw new SetupError(`${unfit} is set up for each repository. Leave out --user.`);
  let entries = writeSettings(root, client, agents);
  if (entries.length === 0) entries = writeSettings(root, await askForAgents(choices), agents);
  const names = [...new Set(entries.map(({ agent }) => agent))];
  console.log(`Setting up ${names.join(", ")}${user ? " for all your repositories" : ""}.`);
  for (const { agent, part, state, path, flaw } of entries)
    console.log(`  ${agent.padEnd(14)} ${parts[part]} ${states[state]} ${path}${flaw ? `, but ${flaw}` : ""}`);
  if (names.includes("copilot-cloud")) console.log(`\n${cloudAgentSteps(unlessUnset(knownServer))}\n`);

  if (!findIbidOnPath())
    console.error(`Warning: these settings run \`ibid\`, which is not on the PATH. ${INSTALL_ADVICE}`);
  const next = unlessUnset(readConnection) ? "`ibid doctor`" : "`ibid login`, then `ibid doctor`";
  console.error(`Ibid's entries hold no token${user ? "" : ", so they can be committed"}. Next: ${next}.`);
}

async function askForAgents(choices: AgentName[]): Promise<AgentName[]> {
  const refusal = new SetupError(`Nothing was written. Name your agents with --client: ${choices.join(", ")}.`);
  if (!process.stdin.isTTY) throw refusal;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`Which agents do you use (${choices.join(", ")})? `).catch(() => "");
  terminal.close();
  const named = answer.match(/[^\s,]+/g)?.map(agentNamed) ?? [];
  if (named.length === 0 || !named.every((name) => name && choices.includes(name))) throw refusal;
  return choices.filter((name) => named.includes(name));
}

function knownServer(): string {
  return serverUrl(process.env.IBID_URL || readSettings().url || "");
}

/** Returns undefined on a `SetupError`, since `ibid init` also works before signing in. */
function unlessUnset<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof SetupError) return undefined;
    throw error;
  }
}
