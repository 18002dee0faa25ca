import { isDeepStrictEqual } from "node:util";
import { addTo, readObject, replaceIn } from "./json-settings.ts";
import type { SettingsFiles } from "./settings-files.ts";
import { addDefault, addTable, readTable, replaceTable } from "./toml-settings.ts";

export interface Placed {
  path: string;
  /** `customized`: the user has edited Ibid's entry, and it is left unchanged. */
  state: "added" | "upgraded" | "present" | "customized";
  /** Why the customized entry will not work. */
  flaw?: string;
}

/** Adds one entry to an agent's settings, unless it is there already. */
export type Entry = (files: SettingsFiles) => Placed;

export const SHARED_SERVERS_FILE = ".mcp.json";

const SERVER = { command: "ibid", args: ["mcp"] };
export const TYPED_SERVER = { type: "stdio", ...SERVER };
const CI_VARIABLES = ["IBID_URL", "IBID_TOKEN", "IBID_ENABLE_MEMORY", "CI"];
const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]);
const NETWORK_VARIABLES = [...PROXY_VARIABLES, "NODE_EXTRA_CA_CERTS"];

/** Gemini CLI strips tokens from the environment, and on GitHub Actions all else. Without `:-`, an unset name stays as text. */
export const GEMINI_ENV = Object.fromEntries(CI_VARIABLES.map((name) => [name, `\${${name}:-}`]));
export const GEMINI_SERVER = { ...SERVER, env: GEMINI_ENV };
/** Codex passes a server only the variables that it lists. */
const CODEX_SERVER = {
  ...SERVER,
  env_vars: [...CI_VARIABLES, "IBID_HOME", "IBID_REPOSITORY", "XDG_CONFIG_HOME", ...NETWORK_VARIABLES],
};
const CODEX_WAIT_MS = 10_000;

function wordsOf(value: unknown): string {
  if (typeof value === "object" && value !== null) return Object.values(value).map(wordsOf).join(" ");
  return typeof value === "string" ? value : "";
}

/** Whether the entry runs `ibid SUBCOMMAND`, also by path, through npx or inside a longer script. */
export function runs(subcommand: string, entry: unknown): boolean {
  // Not linear: it reads only this person's own settings.
  return new RegExp(`\\bibid(?:-memory)?(?:@\\S+|\\.\\w+)?["']?\\s+${subcommand}\\b`).test(wordsOf(entry));
}

function findServer(path: string, servers: Record<string, unknown>, wanted: object = SERVER): Placed | undefined {
  const found = servers.ibid ?? Object.values(servers).find((server) => runs("mcp", server));
  if (found === undefined && !("ibid" in servers)) return undefined;
  if ([wanted, SERVER, TYPED_SERVER].some((own) => isDeepStrictEqual(found, own))) return { path, state: "present" };
  const { enabled, disabled, command, url, httpUrl } = (found ?? {}) as Record<string, unknown>;
  if (enabled === false || disabled === true) return { path, state: "customized", flaw: "the server is disabled" };
  return { path, state: "customized", flaw: command || url || httpUrl ? undefined : "the server has no command" };
}

export function jsonServer(path: string, server: object = SERVER, key = "mcpServers"): Entry {
  return (files) => {
    const file = files.open(path);
    if ("env" in server && replaceIn(file, [key], "object", SERVER, server)) return { path, state: "upgraded" };
    const found = findServer(path, readObject(file, [key]), server);
    if (!found) addTo(file, [key], { ibid: server });
    return found ?? { path, state: "added" };
  };
}

export const sharedServer = jsonServer(SHARED_SERVERS_FILE, TYPED_SERVER);

/** VS Code reads both files, and would start a server that is in both twice. */
export const vscodeServer: Entry = (files) => {
  const own = ".vscode/mcp.json";
  if (!files.has(own)) return sharedServer(files);
  const inFile = (path: string, key: string) => findServer(path, readObject(files.open(path), [key]));
  return (
    inFile(own, "servers") ??
    inFile(SHARED_SERVERS_FILE, "mcpServers") ??
    jsonServer(own, TYPED_SERVER, "servers")(files)
  );
};

export function codexServer(path: string): Entry {
  return (files) => {
    const file = files.open(path);
    const isUpgraded = replaceTable(file, "mcp_servers", "ibid", SERVER, CODEX_SERVER);
    const found = findServer(path, readTable(file, "mcp_servers"), CODEX_SERVER);
    if (!found) addTable(file, "mcp_servers", "ibid", CODEX_SERVER);
    // Codex starts without the tools of a slow server. `required = true` would stop it for a teammate without `ibid`.
    if (!found || isUpgraded) addDefault(file, "mcp_optional_startup_grace_ms", CODEX_WAIT_MS);
    return isUpgraded ? { path, state: "upgraded" } : (found ?? { path, state: "added" });
  };
}
