import { join } from "node:path";
import type { AgentName } from "../../domain/agent-names.ts";
import {
  codexServer,
  type Entry,
  GEMINI_SERVER,
  jsonServer,
  SHARED_SERVERS_FILE,
  sharedServer,
  TYPED_SERVER,
  vscodeServer,
} from "./entries.ts";
import { hooks } from "./hook-entries.ts";
import { opencodePlugin } from "./opencode-plugin.ts";
import type { SettingsFiles } from "./settings-files.ts";
import { userFolders } from "./user-folders.ts";

export interface Agent {
  name: AgentName;
  /** Paths that show that this agent is used here. None is written by `init` for another agent, so `init` is idempotent. */
  markerPaths: string[];
  /** Absent for the cloud agent, whose MCP servers are configured on GitHub, and for opencode, whose plugin adds it. */
  server?: Entry;
  hook: Entry;
}

const COPILOT_HOOKS_FILE = ".github/hooks/ibid.json";
const VSCODE_HOOKS_FILE = ".github/hooks/ibid-vscode.json";

// These clients lay out a repository's folder and a person's own alike.
const cursor = (folder: string, ...markers: string[]): Agent => ({
  name: "cursor",
  markerPaths: [folder, ...markers],
  server: jsonServer(`${folder}/mcp.json`),
  hook: hooks("cursor", `${folder}/hooks.json`),
});
const codex = (folder: string): Agent => ({
  name: "codex",
  markerPaths: [folder],
  server: codexServer(`${folder}/config.toml`),
  hook: hooks("codex", `${folder}/hooks.json`),
});
const gemini = (folder: string, ...markers: string[]): Agent => ({
  name: "gemini",
  markerPaths: [folder, ...markers],
  server: jsonServer(`${folder}/settings.json`, GEMINI_SERVER),
  hook: hooks("gemini", `${folder}/settings.json`),
});
const opencode = (folder: string, ...markers: string[]): Agent => ({
  name: "opencode",
  markerPaths: [folder, ...markers],
  hook: opencodePlugin(`${folder}/plugins/ibid.js`),
});

/** VS Code comes after the others that write .mcp.json, so that it finds the server there. */
export const repositoryAgents: Agent[] = [
  {
    name: "claude-code",
    markerPaths: [".claude", "CLAUDE.md"],
    server: sharedServer,
    hook: hooks("claude-code", ".claude/settings.json"),
  },
  {
    name: "copilot-cli",
    markerPaths: [".github/copilot-instructions.md", ".github/instructions", ".github/agents"],
    server: sharedServer,
    hook: hooks("copilot-cli", COPILOT_HOOKS_FILE),
  },
  {
    name: "copilot-cloud",
    markerPaths: [".github/workflows/copilot-setup-steps.yml"],
    hook: hooks("copilot-cloud", COPILOT_HOOKS_FILE),
  },
  {
    name: "vscode",
    markerPaths: [".vscode", VSCODE_HOOKS_FILE],
    server: vscodeServer,
    hook: hooks("vscode", VSCODE_HOOKS_FILE),
  },
  cursor(".cursor", ".cursorrules"),
  codex(".codex"),
  gemini(".gemini", "GEMINI.md"),
  opencode(".opencode", "opencode.json", "opencode.jsonc"),
];

/** The settings that apply in all of a person's repositories. VS Code keeps its own in profiles, and is left out. */
export function userAgents(): Agent[] {
  const folders = userFolders();
  return [
    {
      name: "claude-code",
      markerPaths: [folders.claude],
      server: jsonServer(folders.claudeState, TYPED_SERVER),
      hook: hooks("claude-code", join(folders.claude, "settings.json")),
    },
    {
      name: "copilot-cli",
      markerPaths: [folders.copilot],
      server: jsonServer(join(folders.copilot, "mcp-config.json"), TYPED_SERVER),
      hook: hooks("copilot-cli", join(folders.copilot, "hooks", "ibid.json")),
    },
    cursor(folders.cursor),
    codex(folders.codex),
    gemini(folders.gemini),
    opencode(folders.opencode),
  ];
}

export function agentsInUse(files: SettingsFiles, agents: Agent[]): Agent[] {
  return agents.filter(
    ({ name, markerPaths }) =>
      markerPaths.some((path) => files.has(path)) || (agents === repositoryAgents && ownsCopilotHook(files, name)),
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
