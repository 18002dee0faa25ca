import type { AgentName } from "../../domain/agent-names.ts";
import type { HookEvent } from "./event.ts";

type Format = (text: string, event: HookEvent) => object;

const envelope: Format = (additionalContext, { name = "SessionStart" }) => ({
  hookSpecificOutput: { hookEventName: name, additionalContext },
});
const copilot: Format = (additionalContext) => ({ additionalContext });
const cursor: Format = (text) => ({ additional_context: text });

const formats: Record<AgentName, Format> = {
  "claude-code": envelope,
  vscode: envelope,
  "copilot-cli": copilot,
  "copilot-cloud": copilot,
  cursor,
  codex: envelope,
  gemini: envelope,
  opencode: envelope,
};

/** The agent that runs this hook. Copilot CLI also runs the hook files of Claude Code and VS Code, but reads only its own format. */
export function runningAgent(named: AgentName | undefined): AgentName | undefined {
  return (named === "claude-code" || named === "vscode") && process.env.COPILOT_CLI && !process.env.CLAUDECODE
    ? "copilot-cli"
    : named;
}

/** Wraps the text in the output format of an agent's hook. */
export function hookOutput(agent: AgentName | undefined, event: HookEvent, text: string): string {
  if (!agent || !text) return text;
  if (event.kind === "stop" && agent === "cursor") return JSON.stringify({ followup_message: text });
  return JSON.stringify(event.kind === "stop" ? { decision: "block", reason: text } : formats[agent](text, event));
}

/** Claude Code's limit, the smallest known. It applies to the whole output, including escapes and the JSON envelope. */
export const MAX_HOOK_CHARACTERS = 10_000;
