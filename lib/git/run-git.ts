import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";

export class GitError extends Error {
  override readonly name = "GitError";
  readonly exitCode: number | null;

  constructor(message: string, exitCode: number | null = null) {
    super(message);
    this.exitCode = exitCode;
  }
}

const passedOn = /^(?:PATH|HOME|TMPDIR|SYSTEMROOT|GIT_EXEC_PATH|GIT_SSL_\w+|SSL_CERT_\w+|(?:HTTPS?|NO|ALL)_PROXY)$/i;

/** Settings travel in the environment, where a token is in no process's arguments and on no disk. */
export function spawnGit(
  gitDir: string,
  args: string[],
  settings: Record<string, string> = {},
): ChildProcessWithoutNullStreams {
  const entries = Object.entries(settings);
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => passedOn.test(name))),
    ...Object.fromEntries(
      entries.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
    GIT_CONFIG_COUNT: String(entries.length),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_DIR: gitDir,
    GIT_TERMINAL_PROMPT: "0",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
    LC_ALL: "C",
  };
  return spawn("git", args, { env: env as unknown as NodeJS.ProcessEnv });
}

export async function runGit(gitDir: string, args: string[], settings?: Record<string, string>): Promise<string> {
  const child = spawnGit(gitDir, args, settings);
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  child.stdin.on("error", () => undefined).end();
  child.stdout.on("data", (chunk) => stdout.push(chunk));
  child.stderr.on("data", (chunk) => stderr.push(chunk));
  const [exitCode] = await once(child, "close");
  if (exitCode === 0) return Buffer.concat(stdout).toString();
  throw new GitError(`git ${args[0]} failed: ${Buffer.concat(stderr).toString().trim().slice(-1000)}`, exitCode);
}
