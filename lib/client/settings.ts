import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { errorCodeOf, SetupError } from "../base/errors.ts";

export interface ClientSettings {
  url?: string;
  token?: string;
  /** Kept so that `ibid logout` can revoke the token. */
  tokenId?: string;
  /** `ibid off` has turned memory off on this machine. */
  off?: boolean;
  /** Unset until `ibid history on` or `off` is first run. */
  history?: boolean;
  historyDays?: number;
  historyClearedAt?: string;
}

export interface Connection {
  url: string;
  token: string;
}

export function homeFolder(): string {
  const { IBID_HOME, XDG_CONFIG_HOME, APPDATA } = process.env;
  if (IBID_HOME) return IBID_HOME;
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "ibid");
  return join((process.platform === "win32" ? APPDATA : XDG_CONFIG_HOME) || join(homedir(), ".config"), "ibid");
}

export function settingsFile(): string {
  return join(homeFolder(), "settings.json");
}

export function readSettings(): ClientSettings {
  try {
    return { ...JSON.parse(readFileSync(settingsFile(), "utf8")) };
  } catch (error) {
    if (errorCodeOf(error) === "ENOENT") return {};
    throw new SetupError(`${settingsFile()} cannot be read. Delete it, and run \`ibid login\`.`);
  }
}

/** Writes atomically and with mode 0600, since the file holds a token. */
export function changeSettings(changes: ClientSettings): void {
  const draft = `${settingsFile()}.${randomUUID()}`;
  mkdirSync(homeFolder(), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${JSON.stringify({ ...readSettings(), ...changes }, null, 2)}\n`, { mode: 0o600 });
  renameSync(draft, settingsFile());
}

/** Validates the URL and returns its origin. */
export function serverUrl(written: string): string {
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url.origin;
  throw new SetupError("The server's address must be an http or https URL, such as https://ibid.example.com.");
}

/** Environment variables override the saved sign-in. A saved token is sent only to the server that issued it. */
export function readConnection(): Connection {
  const { IBID_URL, IBID_TOKEN } = process.env;
  const saved = IBID_URL && IBID_TOKEN ? {} : readSettings();
  const written = IBID_URL || saved.url;
  if (!written) throw new SetupError("No server is set. Run `ibid login --url URL`, or set IBID_URL and IBID_TOKEN.");
  const url = serverUrl(written);
  const token = IBID_TOKEN?.trim() || (url === saved.url ? saved.token : undefined);
  if (!token) throw new SetupError(`You are not signed in to ${url}. Run \`ibid login\`, or set IBID_TOKEN.`);
  if (!/^[\x21-\x7e]+$/.test(token))
    throw new SetupError("The token has spaces or characters outside printable ASCII. Copy it again.");
  return { url, token };
}
