import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { homeFolder } from "../settings.ts";

// An agent tells its hook which session is starting, but not its MCP server. They start together in one tree, though,
// so the hook leaves the id where the server finds it. A resumed session then has its notes again.

const TOGETHER_MS = 30_000;
const KEPT_MS = 24 * 3600_000;

const folder = () => join(homeFolder(), "sessions");
const treeOf = (root: string) => createHash("sha256").update(root).digest("hex").slice(0, 16);

export function announceSession(root: string, session: string, source = ""): void {
  // A compacted session is the same one.
  if (source === "compact") return;
  try {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder())) {
      if (Number.parseInt(name, 10) < Date.now() - KEPT_MS) rmSync(join(folder(), name), { force: true });
    }
    const occasion = ["clear", "resume"].includes(source) ? source : "start";
    writeFileSync(join(folder(), [Date.now(), treeOf(root), process.ppid, occasion].join("-")), session);
  } catch {
    // The MCP server then has a session of its own.
  }
}

function announcements(root: string) {
  return readdirSync(folder()).flatMap((name) => {
    const [time, tree, parent, occasion, taken] = name.split("-");
    const sinceStart = Number(time) - performance.timeOrigin;
    return tree === treeOf(root) && !taken ? { name, sinceStart, parent: Number(parent), occasion } : [];
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** No other process gets it afterwards. */
function take(name: string): string {
  renameSync(join(folder(), name), join(folder(), `${name}-taken`));
  return readFileSync(join(folder(), `${name}-taken`), "utf8");
}

/** Tells the session of the agent that runs this process, which can go on to another while the process lives. */
export function followSession(): (root: string) => string {
  let session: string | undefined;
  return (root) => {
    try {
      const waiting = announcements(root).sort((a, b) => Math.abs(a.sinceStart) - Math.abs(b.sinceStart));
      // A hook's parent is the agent, or else a shell that has ended.
      const switches = waiting.filter(({ sinceStart, parent, occasion }) => {
        const isOwn = parent === process.ppid ? occasion !== "start" : occasion === "clear" && !isRunning(parent);
        return sinceStart > 0 && isOwn;
      });
      const first = session ? undefined : waiting.find(({ sinceStart }) => Math.abs(sinceStart) < TOGETHER_MS);
      for (const { name } of new Set([...(first ? [first] : []), ...switches])) session = take(name);
    } catch {
      // Nothing was announced, or another process was quicker.
    }
    session ||= randomUUID();
    return session;
  };
}
