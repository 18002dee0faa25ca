import type { AgentName } from "./agent-names.ts";
import {
  COPILOT_HOOKS_FILE,
  copilotHook,
  type Entry,
  hook,
  jsonServer,
  SHARED_SERVERS_FILE,
  sharedServer,
  tomlServer,
  vscodeServer,
} from "./entries.ts";
import type { SettingsFiles } from "./settings-files.ts";

export interface Agent {
  name: AgentName;
  /** What shows that it is used here. None is a file that `init` writes for another, or a second run would do more. */
  signs: string[];
  /** The cloud agent's is not kept in a file. */
  server?: Entry;
  hook: Entry;
}

const commandFor = (name: AgentName) => ({ command: `ibid context --client ${name}` });
const typed = (name: AgentName) => ({ type: "command", ...commandFor(name) });
const groupedHook = (path: string, name: AgentName) => hook(path, "SessionStart", { hooks: [typed(name)] });

const VSCODE_HOOKS_FILE = ".github/hooks/ibid-vscode.json";

/** VS Code comes after the others that write .mcp.json, so that it finds the server there. */
export const agents: Agent[] = [
  {
    name: "claude-code",
    signs: [".claude", "CLAUDE.md"],
    server: sharedServer,
    hook: groupedHook(".claude/settings.json", "claude-code"),
  },
  {
    name: "copilot-cli",
    signs: [".github/copilot-instructions.md", ".github/instructions", ".github/agents"],
    server: sharedServer,
    hook: copilotHook("cli"),
  },
  { name: "copilot-cloud", signs: [".github/workflows/copilot-setup-steps.yml"], hook: copilotHook("cloud") },
  {
    name: "vscode",
    signs: [".vscode", VSCODE_HOOKS_FILE],
    server: vscodeServer,
    hook: hook(VSCODE_HOOKS_FILE, "SessionStart", typed("vscode")),
  },
  {
    name: "cursor",
    signs: [".cursor", ".cursorrules"],
    server: jsonServer(".cursor/mcp.json"),
    hook: hook(".cursor/hooks.json", "sessionStart", commandFor("cursor"), 1),
  },
  {
    name: "codex",
    signs: [".codex"],
    server: tomlServer(".codex/config.toml"),
    hook: groupedHook(".codex/hooks.json", "codex"),
  },
  {
    name: "gemini",
    signs: [".gemini", "GEMINI.md"],
    server: jsonServer(".gemini/settings.json"),
    hook: groupedHook(".gemini/settings.json", "gemini"),
  },
];

export function agentsInUse(files: SettingsFiles): Agent[] {
  return agents.filter(({ name, signs }) => signs.some((path) => files.has(path)) || ownsCopilotHook(files, name));
}

/** Two agents share this file, so its hook says whom it is for. The cloud's serves the CLI too, given a server. */
function ownsCopilotHook(files: SettingsFiles, name: AgentName): boolean {
  if (!name.startsWith("copilot-") || !files.has(COPILOT_HOOKS_FILE)) return false;
  try {
    const isForCloud = files.open(COPILOT_HOOKS_FILE).text.includes("copilot-cloud");
    if (name === "copilot-cloud") return isForCloud;
    return !isForCloud || files.open(SHARED_SERVERS_FILE).text.includes('"ibid"');
  } catch {
    // Whoever goes on to use the file reports what is wrong with it.
    return true;
  }
}
