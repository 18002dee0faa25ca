import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where each client keeps a person's own settings, by the variables that the client itself reads. */
export function userFolders() {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, COPILOT_HOME, GEMINI_CLI_HOME, XDG_CONFIG_HOME } = process.env;
  const home = homedir();
  return {
    claude: resolve(CLAUDE_CONFIG_DIR || join(home, ".claude")),
    claudeState: resolve(CLAUDE_CONFIG_DIR || home, ".claude.json"),
    codex: resolve(CODEX_HOME || join(home, ".codex")),
    copilot: resolve(COPILOT_HOME || join(home, ".copilot")),
    cursor: resolve(home, ".cursor"),
    gemini: resolve(GEMINI_CLI_HOME || home, ".gemini"),
    opencode: resolve(XDG_CONFIG_HOME || join(home, ".config"), "opencode"),
  };
}
