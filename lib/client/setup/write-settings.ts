import { SetupError } from "../../base/errors.ts";
import type { AgentName } from "./agent-names.ts";
import { agents, agentsInUse } from "./agents.ts";
import type { Placed } from "./entries.ts";
import { SettingsFiles, UnusableFile } from "./settings-files.ts";

const parts = ["server", "hook", "history"] as const;

/** With no names, sets up the agents detected in the repository, or all of them if none is. */
export function writeSettings(root: string, names: AgentName[]) {
  const files = new SettingsFiles(root);
  const wanted = names.length > 0 ? agents.filter(({ name }) => names.includes(name)) : agentsInUse(files);
  const entries: (Placed & { agent: AgentName; part: (typeof parts)[number] })[] = [];
  const problems = new Set<string>();
  for (const agent of wanted.length > 0 ? wanted : agents) {
    for (const part of parts) {
      try {
        const placed = agent[part]?.(files);
        if (placed) entries.push({ agent: agent.name, part, ...placed });
      } catch (error) {
        if (!(error instanceof UnusableFile)) throw error;
        problems.add(error.message);
      }
    }
  }
  if (problems.size > 0)
    throw new SetupError(
      [...problems, "No file was changed. Fix this, or choose other agents with --client."].join("\n"),
    );
  files.save();
  return { chosen: names.length > 0 ? "named" : wanted.length > 0 ? "found" : "all", entries } as const;
}
