import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { orUndefined } from "../base/or-undefined.ts";
import { type AgentName, agentNamed } from "./setup/agent-names.ts";

const copilot = ["AGENTS.md", ".github/copilot-instructions.md", ".github/instructions/**"];

/** The instruction files that each agent reads by itself. */
const loadedBy: Record<AgentName, string[]> = {
  "claude-code": ["**/CLAUDE.md", ".claude/rules/**"],
  vscode: copilot,
  "copilot-cli": copilot,
  "copilot-cloud": copilot,
  cursor: ["AGENTS.md", ".cursorrules", ".cursor/rules/**"],
  codex: ["AGENTS.md"],
  gemini: ["**/GEMINI.md"],
};

/** These files support imports such as `@AGENTS.md`. */
const importing = new Set(["CLAUDE.md", "GEMINI.md"]);
const MAX_BYTES = 1024 * 1024;
const MAX_FILES = 20;

/** Globs of the instruction files that this agent loads itself, including those that they symlink or import. */
export function filesLoadedBy(client: string | undefined, root: string | undefined): string[] | undefined {
  const agent = client && agentNamed(client);
  if (!agent || !root) return undefined;
  const topFiles = loadedBy[agent].map((glob) => glob.replace(/^\*\*\//, "")).filter((path) => !path.includes("*"));
  const reached = topFiles.flatMap((path) => orUndefined(() => reachedFrom(root, path)) ?? []);
  const others = reached.filter((path) => !topFiles.includes(path));
  return [...new Set([...loadedBy[agent], ...others])].slice(0, MAX_FILES);
}

function reachedFrom(root: string, path: string): string[] {
  const top = realpathSync.native(root);
  const file = realpathSync.native(join(root, path));
  const stats = statSync(file);
  const text = importing.has(path) && stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(file, "utf8") : "";
  const imported = [...text.matchAll(/(?<!\S)@([\w./-]{1,200}\.md)\b/g)].map(([, name = ""]) =>
    resolve(dirname(file), name),
  );
  const inTree = [file, ...imported].map((each) => relative(top, each).replaceAll(sep, "/"));
  return inTree.filter((each) => !each.startsWith("../"));
}
