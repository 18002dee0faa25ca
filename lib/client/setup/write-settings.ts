import { SetupError } from "../../base/errors.ts";
import type { AgentName } from "../../domain/agent-names.ts";
import { agentsInUse, repositoryAgents } from "./agents.ts";
import type { Placed } from "./entries.ts";
import { SettingsFiles, UnusableFile } from "./settings-files.ts";

const parts = ["server", "hook"] as const;

/** With no names, sets up the agents that have files of their own. */
export function writeSettings(root: string, names: AgentName[], agents = repositoryAgents) {
  const files = new SettingsFiles(root);
  const wanted = names.length > 0 ? agents.filter(({ name }) => names.includes(name)) : agentsInUse(files, agents);
  const entries: (Placed & { agent: AgentName; part: (typeof parts)[number] })[] = [];
  const problems = new Set<string>();
  for (const agent of wanted) {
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
  return entries;
}
