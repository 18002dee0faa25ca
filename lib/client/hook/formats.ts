import type { HookInput } from "./input.ts";

/** Wraps the text as a client's hook must print it. */
export type HookFormat = (text: string, input: HookInput) => string;

const envelope: HookFormat = (additionalContext, { event = "SessionStart" }) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext } });
const copilot: HookFormat = (additionalContext) => JSON.stringify({ additionalContext });
const cursor: HookFormat = (text) => JSON.stringify({ additional_context: text });

const formats: Record<string, HookFormat> = {
  "claude-code": envelope,
  vscode: envelope,
  "copilot-cli": copilot,
  "copilot-cloud": copilot,
  cursor,
  codex: envelope,
  gemini: envelope,
};

const aliases: Record<string, string> = { claude: "claude-code", copilot: "copilot-cli", "gemini-cli": "gemini" };

export const hookClients = Object.keys(formats);

export function hookFormatOf(client: string): HookFormat | undefined {
  const name = Object.hasOwn(aliases, client) ? (aliases[client] as string) : client;
  return Object.hasOwn(formats, name) ? formats[name] : undefined;
}

/** Claude Code's limit, the smallest known. It is kept for all that is printed, escapes and envelope included. */
export const MAX_HOOK_CHARACTERS = 10_000;
