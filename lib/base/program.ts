import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";

export interface Program {
  command: string;
  args: string[];
  env: Record<string, string | undefined>;
  cwd?: string;
  input?: string | Uint8Array;
}

export interface ExitStatus {
  code: number | null;
  stderr: string;
}

export interface Running {
  stdout: Readable;
  /** Rejects if the program could not be started. */
  ended: Promise<ExitStatus>;
}

/** Spawns a program directly, without the launcher process. */
export function startChild({ command, args, env, cwd, input }: Program): Running {
  const child = spawn(command, args, { env: env as NodeJS.ProcessEnv, cwd });
  const stderr: Buffer[] = [];
  // Ignore EPIPE: the program may exit without reading its input, and its exit code says why.
  child.stdin.on("error", () => undefined).end(input);
  child.stderr.on("data", (chunk) => stderr.push(chunk));
  const ended = once(child, "close").then(([code]) => ({ code, stderr: Buffer.concat(stderr).toString().trim() }));
  return { stdout: child.stdout, ended };
}
