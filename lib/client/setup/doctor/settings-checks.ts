import { readSettings } from "../../settings.ts";
import type { AgentName } from "../agent-names.ts";
import { type Agent, agentsInUse } from "../agents.ts";
import { SettingsFiles, UnusableFile } from "../settings-files.ts";
import { type Finding, failed, ok, warning } from "./finding.ts";

/** One finding for each agent detected in the repository. */
export function checkAgents(root: string): (Finding & { name: AgentName })[] {
  return agentsInUse(new SettingsFiles(root)).map((agent) => ({ name: agent.name, ...checkAgent(root, agent) }));
}

/** A dry run of `init`: anything that it would add is missing. */
function checkAgent(root: string, agent: Agent): Finding {
  const files = new SettingsFiles(root);
  const fix = `Run \`ibid init --client ${agent.name}\`.`;
  try {
    const server = agent.server?.(files);
    const hook = agent.hook(files);
    const placed = server ? [server, hook] : [hook];
    const flawed = placed.find(({ flaw }) => flaw);
    if (flawed) return failed(`In ${flawed.path}, ${flawed.flaw}. Correct it, or remove it. ${fix}`);
    // Only a warning, since the user may not want Ibid in this agent.
    if (hook.state === "added") return warning(`${hook.path} has no start-up hook for it. ${fix}`);
    if (server?.state === "added") return failed(`${server.path} lacks Ibid's MCP server. ${fix}`);
    if (readSettings().history && agent.history?.(files).state === "added") {
      return warning(`History is on, but ${hook.path} has no hooks that record it. ${fix}`);
    }
    const paths = [...new Set(placed.map(({ path }) => path))].join(" and ");
    const isCustomized = placed.some(({ state }) => state === "customized");
    return ok(`Set up in ${paths}${isCustomized ? ", with changes of your own, which are not run here" : ""}.`);
  } catch (error) {
    if (error instanceof UnusableFile) return failed(`${error.message} Correct it.`);
    throw error;
  }
}
