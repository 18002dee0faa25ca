import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../base/keyring.ts";
import { orUndefined } from "../../base/or-undefined.ts";
import { homeFolder } from "../settings.ts";

// An agent passes the session id to its hook but not to its MCP server. Both start together in the same working tree,
// so the hook writes the id to a file that the server reads. This gives a resumed session its notes back.

const TOGETHER_MS = 30_000;
const KEPT_MS = 24 * 3600_000;

const folder = () => join(homeFolder(), "sessions");
const treeOf = (root: string) => sha256(root).slice(0, 16);
const isRunning = (pid: number) => orUndefined(() => process.kill(pid, 0));

export function announceSession(root: string, session: string, source = ""): void {
  // Compaction keeps the same session.
  if (source === "compact") return;
  try {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder())) {
      if (Number.parseInt(name, 10) < Date.now() - KEPT_MS) rmSync(join(folder(), name), { force: true });
    }
    const occasion = ["clear", "resume"].includes(source) ? source : "start";
    writeFileSync(join(folder(), [Date.now(), treeOf(root), process.ppid, occasion].join("-")), session);
  } catch {
    // The MCP server then generates its own session id.
  }
}

function announcements(root: string) {
  return readdirSync(folder()).flatMap((name) => {
    const [time, tree, parent, occasion, taken] = name.split("-");
    const sinceStart = Number(time) - performance.timeOrigin;
    return tree === treeOf(root) && !taken ? { name, sinceStart, parent: Number(parent), occasion } : [];
  });
}

/** Claims the announcement by an atomic rename, so that no other process gets it. */
function take(name: string): string {
  renameSync(join(folder(), name), join(folder(), `${name}-taken`));
  return readFileSync(join(folder(), `${name}-taken`), "utf8");
}

/** Returns a function that gives the parent agent's current session id, which can change while this process runs. */
export function followSession(): (root: string) => string {
  let session: string | undefined;
  return (root) => {
    try {
      const waiting = announcements(root).sort((a, b) => Math.abs(a.sinceStart) - Math.abs(b.sinceStart));
      // A hook's parent is the agent, or a shell that has already exited.
      const switches = waiting.filter(({ sinceStart, parent, occasion }) => {
        const isOwn = parent === process.ppid ? occasion !== "start" : occasion === "clear" && !isRunning(parent);
        return sinceStart > 0 && isOwn;
      });
      const first = session ? undefined : waiting.find(({ sinceStart }) => Math.abs(sinceStart) < TOGETHER_MS);
      for (const { name } of new Set([...(first ? [first] : []), ...switches])) session = take(name);
    } catch {
      // No announcement exists, or another process claimed it first.
    }
    session ||= randomUUID();
    return session;
  };
}
