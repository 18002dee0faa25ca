import { type ChildProcess, fork } from "node:child_process";
import { PassThrough } from "node:stream";
import { packagePath } from "./package-path.ts";
import { type ExitStatus, type Program, type Running, startChild } from "./program.ts";

// Spawning forks the whole Node process and blocks the event loop, for tens of milliseconds once it holds a database.
// Above this resident size, programs are spawned by a small helper process instead.

const LARGE_BYTES = 150 * 1024 * 1024;

export interface LauncherReport {
  id: number;
  chunk?: Buffer;
  ending?: ExitStatus;
  failure?: string;
}

const listeners = new Map<number, (report: Omit<LauncherReport, "id">) => void>();
let launcher: ChildProcess | undefined;
let lastId = 0;

function startLauncher(): ChildProcess {
  const child = fork(packagePath("dist", "launcher-process.js"), {
    serialization: "advanced",
    stdio: "ignore",
    execArgv: [],
  });
  const lost = () => {
    if (launcher !== child) return;
    launcher = undefined;
    for (const listener of listeners.values()) listener({ failure: "The launcher process ended" });
  };
  child.on("message", (report: LauncherReport) => listeners.get(report.id)?.(report));
  child.on("error", lost).on("disconnect", lost).unref();
  return child;
}

export function launch(program: Program): Running {
  if (!launcher && process.memoryUsage.rss() < LARGE_BYTES) return startChild(program);
  launcher ??= startLauncher();
  const id = ++lastId;
  const stdout = new PassThrough();
  const ended = new Promise<ExitStatus>((resolve, reject) => {
    listeners.set(id, ({ chunk, ending, failure }) => {
      if (chunk) return stdout.destroyed || stdout.write(chunk);
      stdout.end();
      listeners.delete(id);
      // An idle launcher must not keep this process alive.
      if (listeners.size === 0) launcher?.channel?.unref();
      return ending ? resolve(ending) : reject(new Error(failure));
    });
  });
  launcher.channel?.ref();
  launcher.send({ id, program });
  return { stdout, ended };
}

export async function runToEnd(program: Program): Promise<ExitStatus & { stdout: Buffer }> {
  const { stdout, ended } = launch(program);
  const [chunks, ending] = await Promise.all([stdout.toArray(), ended]);
  return { ...ending, stdout: Buffer.concat(chunks) };
}
