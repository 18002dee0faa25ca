import { SetupError } from "../base/errors.ts";
import { readConnection, readSettings, serverUrl } from "../client/settings.ts";
import type { AgentName } from "../client/setup/agent-names.ts";
import { cloudAgentSteps } from "../client/setup/cloud-agent.ts";
import { findIbidOnPath, INSTALL_ADVICE } from "../client/setup/own-command.ts";
import { writeSettings } from "../client/setup/write-settings.ts";
import { findWorkspace } from "../client/workspace.ts";

const openings = {
  named: "Setting up",
  found: "Setting up the agents that have files here",
  all: "No agent has files here, so setting up all",
};
const parts = { server: "MCP server", hook: "start-up hook", history: "history hooks (idle until `ibid history on`)" };
const states = { added: "added to", present: "already in", customized: "kept as you changed it in" };

export async function init({ client = [] }: { client?: AgentName[] }): Promise<void> {
  const workspace = await findWorkspace(process.cwd());
  if (!workspace) throw new SetupError("This folder is in no git work tree. Run `ibid init` inside a repository.");
  const { chosen, entries } = writeSettings(workspace.root, client);
  const names = [...new Set(entries.map(({ agent }) => agent))];
  console.log(`${openings[chosen]}: ${names.join(", ")}.`);
  for (const { agent, part, state, path, flaw } of entries)
    console.log(`  ${agent.padEnd(14)} ${parts[part]} ${states[state]} ${path}${flaw ? `, but ${flaw}` : ""}`);
  if (names.includes("copilot-cloud")) console.log(`\n${cloudAgentSteps(unlessUnset(knownServer))}\n`);

  if (!findIbidOnPath())
    console.error(`Warning: these settings run \`ibid\`, which is not on the PATH. ${INSTALL_ADVICE}`);
  const next = unlessUnset(readConnection) ? "`ibid doctor`" : "`ibid login`, then `ibid doctor`";
  console.error(`Ibid's entries hold no token, so they can be committed. Next: ${next}.`);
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
