import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { homeFolder } from "../settings.ts";

// An agent tells its hook which session is starting, but not its MCP server. They start together in one tree, though,
// so the hook leaves the id where the server finds it. A resumed session then has its notes again.

const TOGETHER_MS = 30_000;
const KEPT_MS = 24 * 3600_000;

const folder = () => join(homeFolder(), "sessions");
const suffixOf = (root: string) => `-${createHash("sha256").update(root).digest("hex").slice(0, 16)}`;

export function announceSession(root: string, session: string): void {
  try {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder())) {
      if (Number.parseInt(name, 10) < Date.now() - KEPT_MS) rmSync(join(folder(), name), { force: true });
    }
    writeFileSync(join(folder(), Date.now() + suffixOf(root)), session);
  } catch {
    // The MCP server then has a session of its own.
  }
}

/** The one announced nearest to this process's start, which no other process then gets. Without one, a new id. */
export function adoptSession(root: string): string {
  const distance = (name: string) => Math.abs(Number.parseInt(name, 10) - performance.timeOrigin);
  try {
    const [nearest] = readdirSync(folder())
      .filter((name) => name.endsWith(suffixOf(root)) && distance(name) < TOGETHER_MS)
      .sort((a, b) => distance(a) - distance(b));
    if (!nearest) return randomUUID();
    const taken = join(folder(), `${nearest}.taken`);
    renameSync(join(folder(), nearest), taken);
    return readFileSync(taken, "utf8") || randomUUID();
  } catch {
    return randomUUID();
  }
}
