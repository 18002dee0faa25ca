import { type AgentName, agentNamed } from "../setup/agent-names.ts";
import type { HookInput } from "./input.ts";

/** Wraps the text as a client's hook must print it. */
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
};

export function hookFormatOf(client: string): HookFormat | undefined {
  const name = agentNamed(client);
  return name && formats[name];
}

/** Claude Code's limit, the smallest known. It is kept for all that is printed, escapes and envelope included. */
export const MAX_HOOK_CHARACTERS = 10_000;
