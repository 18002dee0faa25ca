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
