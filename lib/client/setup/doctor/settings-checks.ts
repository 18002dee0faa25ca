import type { AgentName } from "../../../domain/agent-names.ts";
import { lastRunAt } from "../../hook/session-state.ts";
import { type Agent, agentsInUse, repositoryAgents, userAgents } from "../agents.ts";
import { SettingsFiles, UnusableFile } from "../settings-files.ts";
import { clientSteps } from "./client-steps.ts";
import { type Finding, failed, ok, warning } from "./finding.ts";

type AgentFinding = Finding & { name: AgentName; isSetUp?: boolean };

/** One finding for each agent that has files in the repository, or Ibid's hooks in the person's own settings. */
export function checkAgents(root: string, folder: string): AgentFinding[] {
  const inUse = (agents: Agent[]) => agentsInUse(new SettingsFiles(root), agents);
  const own = inUse(userAgents())
    .map((agent) => checkAgent(root, folder, agent, true))
    .filter(({ isSetUp }) => isSetUp);
  const shared = inUse(repositoryAgents)
    .map((agent) => checkAgent(root, folder, agent, false))
    .filter(({ name, status }) => status === "failed" || !own.some((finding) => finding.name === name));
  return [...shared, ...own.filter(({ name }) => !shared.some((finding) => finding.name === name))];
}

/** A dry run of `init`: anything that it would add is missing. */
function checkAgent(root: string, folder: string, agent: Agent, user: boolean): AgentFinding {
  const { name } = agent;
  const files = new SettingsFiles(root);
  const fix = `Run \`ibid init ${user ? "--user " : ""}--client ${name}\`.`;
  try {
    const server = agent.server?.(files);
    const hook = agent.hook(files);
    const placed = server ? [server, hook] : [hook];
    const found = (finding: Finding) => ({ name, isSetUp: hook.state !== "added", ...finding });
    const flawed = placed.find(({ flaw }) => flaw);
    if (flawed) return found(failed(`In ${flawed.path}, ${flawed.flaw}. Correct it, or remove it. ${fix}`));
    // Only a warning, since the user may not want Ibid in this agent.
    if (hook.state === "added") return found(warning(`${hook.path} has no hooks for it. ${fix}`));
    if (server?.state === "added") return found(failed(`${server.path} lacks Ibid's MCP server. ${fix}`));
    const outdated = placed.find(({ state }) => state === "upgraded");
    if (outdated) return found(warning(`Ibid's entries in ${outdated.path} are incomplete or out of date. ${fix}`));
    const paths = [...new Set(placed.map(({ path }) => path))].join(" and ");
    const changes = placed.some(({ state }) => state === "customized")
      ? ", with changes of your own, which are not run here"
      : "";
    const { missing, note } = clientSteps(name, { root, folder, user, hooksFile: hook.path });
    const detail = [...missing, `Set up in ${paths}${changes}.`, lastRun(root, name), note].filter(Boolean).join(" ");
    return found(missing.length > 0 ? warning(detail) : ok(detail));
  } catch (error) {
    if (error instanceof UnusableFile) return { name, ...failed(`${error.message} Correct it.`) };
    throw error;
  }
}

function lastRun(root: string, name: AgentName): string {
  // Copilot CLI runs the cloud agent's hook where both are set up.
  const times = (name === "copilot-cli" ? [name, "copilot-cloud"] : [name]).map((client) => lastRunAt(client, root));
  const time = Math.max(...times);
  if (!time) return "Its hook has never run in this work tree.";
  return `Its hook last ran here at ${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC.`;
}
