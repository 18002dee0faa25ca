import type { AgentName } from "./agent-names.ts";
import {
  COPILOT_HOOKS_FILE,
  copilotEntry,
  copilotHook,
  type Entry,
  hooks,
  jsonServer,
  SHARED_SERVERS_FILE,
  sharedServer,
  tomlServer,
  vscodeServer,
} from "./entries.ts";
import type { SettingsFiles } from "./settings-files.ts";

export interface Agent {
  name: AgentName;
  /** Paths that show that this agent is used here. None is written by `init` for another agent, so `init` is idempotent. */
  markerPaths: string[];
  /** Absent for the cloud agent, whose MCP servers are configured on GitHub. */
  server?: Entry;
  hook: Entry;
  /** Absent for the cloud agent, whose machine is temporary. */
  history?: Entry;
}

const commandFor = (name: AgentName) => ({ command: `ibid context --client ${name}` });
const typed = (name: AgentName) => ({ type: "command", ...commandFor(name) });
const groupedHook = (path: string, name: AgentName) => hooks(path, { SessionStart: { hooks: [typed(name)] } });

/** These settings are shared with teammates, so `|| exit 0` keeps a missing or older `ibid` from blocking their prompts. */
const recordFor = (name: AgentName) => `ibid history record --client ${name} || exit 0`;
const recorder = (name: AgentName) => ({ type: "command", command: recordFor(name) });
const groupedRecorder = (name: AgentName) => ({ hooks: [recorder(name)] });
const onEach = (events: string[], entry: object) => Object.fromEntries(events.map((event) => [event, entry]));

const VSCODE_HOOKS_FILE = ".github/hooks/ibid-vscode.json";

/** VS Code comes after the others that write .mcp.json, so that it finds the server there. */
export const agents: Agent[] = [
  {
    name: "claude-code",
    markerPaths: [".claude", "CLAUDE.md"],
    server: sharedServer,
    hook: groupedHook(".claude/settings.json", "claude-code"),
    history: hooks(".claude/settings.json", onEach(["UserPromptSubmit", "Stop"], groupedRecorder("claude-code"))),
  },
  {
    name: "copilot-cli",
    markerPaths: [".github/copilot-instructions.md", ".github/instructions", ".github/agents"],
    server: sharedServer,
    hook: copilotHook("cli"),
    history: hooks(
      COPILOT_HOOKS_FILE,
      onEach(["userPromptSubmitted", "postToolUse"], copilotEntry(recordFor("copilot-cli"))),
      1,
    ),
  },
  { name: "copilot-cloud", markerPaths: [".github/workflows/copilot-setup-steps.yml"], hook: copilotHook("cloud") },
  {
    name: "vscode",
    markerPaths: [".vscode", VSCODE_HOOKS_FILE],
    server: vscodeServer,
    hook: hooks(VSCODE_HOOKS_FILE, { SessionStart: typed("vscode") }),
    history: hooks(VSCODE_HOOKS_FILE, onEach(["UserPromptSubmit", "PostToolUse"], recorder("vscode"))),
  },
  {
    name: "cursor",
    markerPaths: [".cursor", ".cursorrules"],
    server: jsonServer(".cursor/mcp.json"),
    hook: hooks(".cursor/hooks.json", { sessionStart: commandFor("cursor") }, 1),
    history: hooks(
      ".cursor/hooks.json",
      onEach(["beforeSubmitPrompt", "afterFileEdit", "afterAgentResponse"], { command: recordFor("cursor") }),
      1,
    ),
  },
  {
    name: "codex",
    markerPaths: [".codex"],
    server: tomlServer(".codex/config.toml"),
    hook: groupedHook(".codex/hooks.json", "codex"),
    history: hooks(".codex/hooks.json", onEach(["UserPromptSubmit", "Stop"], groupedRecorder("codex"))),
  },
  {
    name: "gemini",
    markerPaths: [".gemini", "GEMINI.md"],
    server: jsonServer(".gemini/settings.json"),
    hook: groupedHook(".gemini/settings.json", "gemini"),
    history: hooks(".gemini/settings.json", {
      ...onEach(["BeforeAgent", "AfterAgent"], groupedRecorder("gemini")),
      AfterTool: { matcher: "write_file|replace", ...groupedRecorder("gemini") },
    }),
  },
];

export function agentsInUse(files: SettingsFiles): Agent[] {
  return agents.filter(
    ({ name, markerPaths }) => markerPaths.some((path) => files.has(path)) || ownsCopilotHook(files, name),
  );
}

/** Two agents share this file, so its hook tells which is set up. With an MCP server, the cloud's also serves the CLI. */
function ownsCopilotHook(files: SettingsFiles, name: AgentName): boolean {
  if (!name.startsWith("copilot-") || !files.has(COPILOT_HOOKS_FILE)) return false;
  try {
    const isForCloud = files.open(COPILOT_HOOKS_FILE).text.includes("copilot-cloud");
    if (name === "copilot-cloud") return isForCloud;
    return !isForCloud || files.open(SHARED_SERVERS_FILE).text.includes('"ibid"');
  } catch {
    // The error is reported later, when the file is edited or checked.
    return true;
  }
}
