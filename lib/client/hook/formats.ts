import { type AgentName, agentNamed } from "../setup/agent-names.ts";
import type { HookInput } from "./input.ts";

/** Wraps the text in the output format of an agent's hook. */
export type HookFormat = (text: string, input: HookInput) => string;

const envelope: HookFormat = (additionalContext, { event = "SessionStart" }) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext } });
const copilot: HookFormat = (additionalContext) => JSON.stringify({ additionalContext });
const cursor: HookFormat = (text) => JSON.stringify({ additional_context: text });

const formats: Record<AgentName, HookFormat> = {
  "claude-code": envelope,
  vscode: envelope,
  "copilot-cli": copilot,
  "copilot-cloud": copilot,
  cursor,
  codex: envelope,
  gemini: envelope,
  opencode: envelope,
};

export function hookFormatOf(client: string): HookFormat | undefined {
  const name = agentNamed(client);
  return name && formats[name];
}

/** Claude Code's limit, the smallest known. It applies to the whole output, including escapes and the JSON envelope. */
export const MAX_HOOK_CHARACTERS = 10_000;
