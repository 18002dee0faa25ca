import { isDeepStrictEqual } from "node:util";
import { addTo, readArray, readObject } from "./json-settings.ts";
import type { SettingsFile, SettingsFiles } from "./settings-files.ts";
import { addTable, readTable } from "./toml-settings.ts";

export interface Placed {
  path: string;
  /** `customized`: the user has edited Ibid's entry, and it is left unchanged. */
  state: "added" | "present" | "customized";
  /** Why the customized entry will not work. */
  flaw?: string;
}

/** Adds one entry to an agent's settings, unless it is there already. */
export type Entry = (files: SettingsFiles) => Placed;

export const SHARED_SERVERS_FILE = ".mcp.json";
export const COPILOT_HOOKS_FILE = ".github/hooks/ibid.json";

const SERVER = { command: "ibid", args: ["mcp"] };
const TYPED_SERVER = { type: "stdio", ...SERVER };

function wordsOf(value: unknown): string {
  if (typeof value === "object" && value !== null) return Object.values(value).map(wordsOf).join(" ");
  return typeof value === "string" ? value : "";
}

/** Whether the entry runs `ibid SUBCOMMAND`, also by path, through npx or inside a longer script. */
function runs(subcommand: string, entry: unknown): boolean {
  // Not linear: it reads only this person's own settings.
  return new RegExp(`\\bibid(?:-memory)?(?:@\\S+|\\.\\w+)?["']?\\s+${subcommand}\\b`).test(wordsOf(entry));
}

function findServer(path: string, servers: Record<string, unknown>): Placed | undefined {
  const found = servers.ibid ?? Object.values(servers).find((server) => runs("mcp", server));
  if (found === undefined && !("ibid" in servers)) return undefined;
  if ([SERVER, TYPED_SERVER].some((own) => isDeepStrictEqual(found, own))) return { path, state: "present" };
  const { enabled, disabled, command, url, httpUrl } = (found ?? {}) as Record<string, unknown>;
  if (enabled === false || disabled === true) return { path, state: "customized", flaw: "the server is disabled" };
  return { path, state: "customized", flaw: command || url || httpUrl ? undefined : "the server has no command" };
}

export function jsonServer(path: string, key = "mcpServers", server: object = SERVER): Entry {
  return (files) => {
    const file = files.open(path);
    const found = findServer(path, readObject(file, [key]));
    if (!found) addTo(file, [key], { ibid: server });
    return found ?? { path, state: "added" };
  };
}

export const sharedServer = jsonServer(SHARED_SERVERS_FILE, "mcpServers", TYPED_SERVER);

/** VS Code reads both files, and would start a server that is in both twice. */
export const vscodeServer: Entry = (files) => {
  const own = ".vscode/mcp.json";
  if (!files.has(own)) return sharedServer(files);
  const inFile = (path: string, key: string) => findServer(path, readObject(files.open(path), [key]));
  return (
    inFile(own, "servers") ??
    inFile(SHARED_SERVERS_FILE, "mcpServers") ??
    jsonServer(own, "servers", TYPED_SERVER)(files)
  );
};

export function tomlServer(path: string): Entry {
  return (files) => {
    const file = files.open(path);
    const found = findServer(path, readTable(file, "mcp_servers"));
    if (!found) addTable(file, "mcp_servers", "ibid", SERVER);
    return found ?? { path, state: "added" };
  };
}

function findHook(file: SettingsFile, event: string, subcommand = "context"): unknown {
  return readArray(file, ["hooks", event]).find((hook) => runs(subcommand, hook));
}

function placeHook(file: SettingsFile, event: string, wanted: object, version?: number): Placed["state"] {
  const found = findHook(file, event, runs("history", wanted) ? "history" : "context");
  if (found) return isDeepStrictEqual(found, wanted) ? "present" : "customized";
  if (version && !("version" in readObject(file, []))) addTo(file, [], { version });
  addTo(file, ["hooks", event], [wanted]);
  return "added";
}

/** The hooks of one file, by event, as one entry. */
export function hooks(path: string, wanted: Record<string, object>, version?: number): Entry {
  return (files) => {
    const states = Object.entries(wanted).map(([event, hook]) => placeHook(files.open(path), event, hook, version));
    const state = (["added", "customized"] as const).find((each) => states.includes(each)) ?? "present";
    return { path, state };
  };
}

// Copilot CLI and the cloud agent run every hook in .github/hooks, so they share one. The cloud agent needs
// --enable-memory, because CI is set there. The CLI gets that flag only if the cloud agent is set up too.
const CLI_COMMAND = "ibid context --client copilot-cli";
const CLOUD_COMMAND = "ibid context --client copilot-cloud --enable-memory";
export const copilotEntry = (bash: string) => ({ type: "command", bash, timeoutSec: 5 });

export function copilotHook(where: "cli" | "cloud"): Entry {
  const path = COPILOT_HOOKS_FILE;
  return (files) => {
    const file = files.open(path);
    const found = findHook(file, "sessionStart");
    if (isDeepStrictEqual(found, copilotEntry(CLOUD_COMMAND))) return { path, state: "present" };
    if (where === "cli" || !found)
      return hooks(path, { sessionStart: copilotEntry(where === "cli" ? CLI_COMMAND : CLOUD_COMMAND) }, 1)(files);
    if (isDeepStrictEqual(found, copilotEntry(CLI_COMMAND))) {
      file.text = file.text.replaceAll(`"${CLI_COMMAND}"`, `"${CLOUD_COMMAND}"`);
      return { path, state: "added" };
    }
    const isEnabled = /--enable-memory|IBID_ENABLE_MEMORY/.test(JSON.stringify(found));
    return { path, state: "customized", flaw: isEnabled ? undefined : "the hook lacks --enable-memory" };
  };
}
