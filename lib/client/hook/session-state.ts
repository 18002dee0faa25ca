import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../base/clock.ts";
import { errorCodeOf } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import { orUndefined } from "../../base/or-undefined.ts";
import { homeFolder } from "../settings.ts";
import type { HookEvent } from "./event.ts";

// What the hooks of one session tell each other: ids, paths and hashes, but never a memory's text.

const KEPT_MS = 30 * DAY_MS;

export const digest = (text: string) => sha256(text).slice(0, 16);

/** A set of named markers. Each is a file, because hooks run in parallel and creating a file is atomic. */
export class Markers {
  /** Null keeps nothing, for a hook that is given no session. */
  readonly #folder: string | null;

  constructor(folder: string | null) {
    this.#folder = folder;
  }

  has(name: string): boolean {
    return this.#folder !== null && existsSync(join(this.#folder, name));
  }

  /** False if the marker exists. If it cannot be written, true: delivering twice is better than never. */
  add(name: string, content = ""): boolean {
    if (!this.#folder) return true;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.#folder, name), content, { flag: "wx" });
      return true;
    } catch (error) {
      return errorCodeOf(error) !== "EEXIST" || !this.has(name);
    }
  }

  read(name: string): string | undefined {
    return orUndefined(() => readFileSync(join(this.#folder as string, name), "utf8"));
  }

  /** The rest of each name that starts with the prefix. */
  list(prefix: string): string[] {
    const names = orUndefined(() => readdirSync(this.#folder as string)) ?? [];
    return names.flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
  }

  /** Without a name, all of them. */
  remove(name = ""): void {
    orUndefined(() => rmSync(join(this.#folder as string, name), { recursive: true, force: true }));
  }
}

export interface SessionState {
  /** Shared by the session's agents, and kept through a compaction. */
  session: Markers;
  /** What is in this one agent's context. */
  context: Markers;
}

const sessionsFolder = () => join(homeFolder(), "delivered");

export function stateOf({ kind, session, subagent }: HookEvent): SessionState {
  const folder = session ? join(sessionsFolder(), digest(session)) : null;
  // Copilot CLI starts a sub-agent under its parent's id.
  const isUnnamed = kind === "subagent" && !subagent;
  return {
    session: new Markers(folder),
    context: new Markers(folder && !isUnnamed ? join(folder, `context-${digest(subagent ?? "")}`) : null),
  };
}

export function removeOldSessions(): void {
  for (const name of orUndefined(() => readdirSync(sessionsFolder())) ?? []) {
    const folder = join(sessionsFolder(), name);
    orUndefined(() => statSync(folder).mtimeMs < Date.now() - KEPT_MS && rmSync(folder, { recursive: true }));
  }
}

/** `ibid doctor` reads the file's time, to say when this agent's hook last ran in this working tree. */
export function noteRun(agent: string, root: string): void {
  const runs = new Markers(runsFolder());
  runs.remove(runName(agent, root));
  runs.add(runName(agent, root));
}

/** In milliseconds, and 0 if it has never run. */
export function lastRunAt(agent: string, root: string): number {
  return statSync(join(runsFolder(), runName(agent, root)), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

const runsFolder = () => join(homeFolder(), "last-run");
const runName = (agent: string, root: string) => `${agent}-${digest(root)}`;
