export const agentNames = [
  "claude-code",
  "vscode",
  "copilot-cli",
  "copilot-cloud",
  "cursor",
  "codex",
  "gemini",
  "opencode",
] as const;

export type AgentName = (typeof agentNames)[number];

const aliases = new Map<string, AgentName>([
  ["claude", "claude-code"],
  ["copilot", "copilot-cli"],
  ["gemini-cli", "gemini"],
]);

export function agentNamed(written: string): AgentName | undefined {
  return agentNames.find((name) => name === written) ?? aliases.get(written);
}

/** By the name that an MCP client gives itself, such as `codex-mcp-client`. */
export function agentOfMcpClient(clientName: string | undefined): AgentName | undefined {
  return clientName === "Visual Studio Code" ? "vscode" : agentNames.find((name) => clientName?.startsWith(name));
}
