import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { orUndefined } from "../../../base/or-undefined.ts";
import { packageVersion } from "../../../base/package-path.ts";
import type { AgentName } from "../../../domain/agent-names.ts";
import { readConnection } from "../../settings.ts";
import { ownProgram } from "../own-command.ts";
import { type Finding, failed, ok, TIMEOUT_MS } from "./finding.ts";

// These checks run this installation by its own path. Commands in a repository's settings are untrusted, and are never
// run.

export async function checkStdioServer(root: string, flags: string[]): Promise<Finding> {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [ownProgram(), "mcp", ...flags],
    cwd: root,
    env: process.env as Record<string, string>,
    stderr: "ignore",
  });
  const client = new Client({ name: "ibid-doctor", version: packageVersion() });
  const advice = `Run \`ibid mcp\` here to see why, or install Ibid again.`;
  try {
    await client.connect(transport, { timeout: TIMEOUT_MS });
    const { tools } = await client.listTools(undefined, { timeout: TIMEOUT_MS });
    const names = tools.map(({ name }) => name);
    if (!names.includes("read_memories")) return failed(`\`ibid mcp\` does not offer read_memories. ${advice}`);
    return ok(`\`ibid mcp\` offers ${names.join(", ")}.`);
  } catch (error) {
    return failed(`\`ibid mcp\` did not list its tools (${(error as Error).message}). ${advice}`);
  } finally {
    await client.close();
  }
}

/** Extracts the context from a hook's output, as this agent would. */
function contextIn(output: string, agent: AgentName): unknown {
  const { additional_context, additionalContext, hookSpecificOutput } = JSON.parse(output);
  if (agent === "cursor") return additional_context;
  if (agent.startsWith("copilot-")) return additionalContext;
  return hookSpecificOutput.hookEventName === "SessionStart" ? hookSpecificOutput.additionalContext : undefined;
}

/** Gives the hook a folder of its own, so that this run is not noted as the agent's last. */
function runHook(root: string, args: string[]): Promise<string | null> {
  const { url, token } = readConnection();
  const home = mkdtempSync(join(tmpdir(), "ibid-doctor-"));
  // Within Copilot CLI, every hook would answer in its format.
  const env = { ...process.env, IBID_HOME: home, IBID_URL: url, IBID_TOKEN: token, COPILOT_CLI: "" };
  return new Promise<string | null>((resolve) => {
    const options = { cwd: root, env, timeout: TIMEOUT_MS };
    const child = execFile(process.execPath, [ownProgram(), ...args], options, (error, stdout) =>
      resolve(error ? null : stdout),
    );
    // No session id, or an MCP server that starts now would adopt it.
    const event = { cwd: root, hook_event_name: "SessionStart" };
    child.stdin?.on("error", () => undefined).end(JSON.stringify(event));
  }).finally(() => rmSync(home, { recursive: true, force: true }));
}

/** Runs the hooks one at a time, since they time out on a busy machine. */
export async function checkHooks(root: string, agents: AgentName[], flags: string[]): Promise<Finding> {
  for (const agent of agents) {
    const args = ["context", "--client", agent, ...flags];
    const output = await runHook(root, [...args, "--uncounted"]);
    const command = `\`ibid ${args.join(" ")}\``;
    if (output === "") return ok(`${command} runs, and has no memories to give in this work tree.`);
    const text = output && orUndefined(() => contextIn(output, agent));
    if (typeof text !== "string")
      return failed(
        `${command} printed nothing that the agent can read. Run it here to see why, or install Ibid again.`,
      );
    if (!text.includes("<ibid-memories"))
      return failed(`${command} says: ${text} The server must answer a hook within two seconds.`);
  }
  return ok(`\`ibid context\` gives the memories in the format of ${agents.join(", ")}.`);
}
