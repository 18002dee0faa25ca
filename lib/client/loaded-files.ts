import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { orUndefined } from "../base/or-undefined.ts";
import { type AgentName, agentNamed } from "../domain/agent-names.ts";
import { importMention } from "../domain/learning.ts";

const copilot = ["AGENTS.md", ".github/copilot-instructions.md", ".github/instructions/**"];

/** The instruction files that each agent reads by itself. */
const loadedBy: Record<AgentName, string[]> = {
  "claude-code": ["**/CLAUDE.md", ".claude/rules/**"],
  vscode: copilot,
  "copilot-cli": [...copilot, "CLAUDE.md", "GEMINI.md"],
  "copilot-cloud": [...copilot, "CLAUDE.md", "GEMINI.md"],
  cursor: ["AGENTS.md", ".cursorrules", ".cursor/rules/**"],
  codex: ["AGENTS.md"],
  opencode: ["AGENTS.md"],
  gemini: ["**/GEMINI.md"],
};

const MAX_BYTES = 1024 * 1024;
const MAX_FILES = 20;

/** Globs of the instruction files that this agent loads itself, including those that they symlink or import. */
export function filesLoadedBy(client: string | undefined, root: string | undefined): string[] | undefined {
  const agent = client && agentNamed(client);
  if (!agent || !root) return undefined;
  // Claude Code falls back on AGENTS.md.
  const fallback =
    agent === "claude-code" && !["CLAUDE.md", ".claude/CLAUDE.md"].some((path) => existsSync(join(root, path)));
  const globs = [...loadedBy[agent], ...(fallback ? ["AGENTS.md"] : [])];
  const reached = new Set(globs.map((glob) => glob.replace(/^\*\*\//, "")).filter((path) => !path.includes("*")));
  const topFiles = [...reached];
  const followsImports = agent === "claude-code" || agent === "gemini";
  // What is added to the set on the way is visited too.
  for (const path of reached) {
    for (const next of orUndefined(() => reachedFrom(root, path, followsImports)) ?? [])
      if (reached.size < MAX_FILES) reached.add(next);
  }
  return [...new Set([...globs, ...[...reached].filter((path) => !topFiles.includes(path))])].slice(0, MAX_FILES);
}

function reachedFrom(root: string, path: string, followsImports: boolean): string[] {
  const top = realpathSync.native(root);
  const file = realpathSync.native(join(root, path));
  const stats = statSync(file);
  const isInTree = (each: string) => !each.startsWith("../");
  const inTree = (each: string) => relative(top, each).replaceAll(sep, "/");
  const text =
    followsImports && isInTree(inTree(file)) && stats.isFile() && stats.size <= MAX_BYTES
      ? readFileSync(file, "utf8")
      : "";
  const imported = [...text.matchAll(importMention)].map(([, name = ""]) => resolve(dirname(file), name));
  return [file, ...imported].map(inTree).filter(isInTree);
}
