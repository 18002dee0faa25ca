import { isIbidError } from "../base/errors.ts";
import { type Api, createApi } from "../client/api.ts";
import { findPlace, readFirstKnown, sourcesOf } from "../client/place.ts";
import { changeSettings, readConnection } from "../client/settings.ts";
import { whyMemoryIsOff } from "../client/switch.ts";
import type { Kind } from "../domain/policy.ts";
import { type MemoryOptions, printNotice, printResult } from "./output.ts";

/** The server's policy decision. `blockedBy` may also be "client", when memory is off on this machine. */
type Decision = { allowed: boolean; blockedBy: string | null; detail?: string; needsBillingEntity?: true };
type Status = Record<Kind, Decision> & { url: string | null; repository: string | null };

export async function status(options: MemoryOptions): Promise<void> {
  const off = whyMemoryIsOff();
  const allowed = { allowed: true, blockedBy: null };
  const onServer = await askServer(options.repo).catch((error): Status => {
    if (!off) throw error;
    // If memory is off on this machine, there is a status to print even without the server.
    printNotice(error.message);
    return { url: null, repository: null, facts: allowed, preferences: allowed };
  });
  const here = (decision: Decision): Decision =>
    off && !decision.blockedBy ? { allowed: false, blockedBy: "client", detail: off } : decision;
  const found = { ...onServer, facts: here(onServer.facts), preferences: here(onServer.preferences) };
  printResult(options, found, [
    `Server       ${found.url ?? "not reached"}`,
    `Repository   ${found.repository ?? "none"}`,
    `Facts        ${describe(found.facts)}`,
    `Preferences  ${describe(found.preferences)}`,
    ...(!off && whyMemoryIsOff({}) ? [`Agents       ${whyMemoryIsOff({})}`] : []),
  ]);
}

async function askServer(named: string | undefined): Promise<Status> {
  const connection = readConnection();
  const api = createApi(connection);
  const sources = sourcesOf(await findPlace(process.cwd()), named);
  const { url } = connection;
  if (sources.length === 0) return { url, ...(await ask(api, null)) };
  try {
    return { url, ...(await readFirstKnown(sources, (repository) => ask(api, repository))) };
  } catch (error) {
    if (named || !isIbidError(error, "not_found")) throw error;
    const facts = { allowed: false, blockedBy: null, detail: error.message };
    return { url, ...(await ask(api, null)), repository: sources[0] ?? null, facts };
  }
}

async function ask(api: Api, repository: string | null) {
  const query = repository ? `?${new URLSearchParams({ repository })}` : "";
  return { repository, ...(await api.call<Record<Kind, Decision>>("GET", `/status${query}`)) };
}

function describe({ allowed, blockedBy, detail, needsBillingEntity }: Decision): string {
  if (allowed) return needsBillingEntity ? `recall only. ${detail}` : "allowed";
  return `${blockedBy ? `blocked (${blockedBy})` : "unavailable"}. ${detail}`;
}

export function turn(state: "on" | "off", options: MemoryOptions): void {
  changeSettings({ off: state === "off" });
  const effect =
    state === "on"
      ? "`ibid status` shows what policy allows."
      : "Nothing is stored or recalled, and nothing was deleted.";
  printResult(options, { off: state === "off" }, [`Memory is ${state} on this machine. ${effect}`]);
}
