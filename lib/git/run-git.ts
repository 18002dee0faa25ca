import { devNull } from "node:os";
import { gitConfigVariables } from "../base/git-config.ts";
import { runToEnd } from "../base/launcher.ts";

export class GitError extends Error {
  override readonly name = "GitError";
  readonly exitCode: number | null;

  constructor(message: string, exitCode: number | null = null) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** A repository's files are corrupt or missing. */
export class CorruptMirror extends GitError {}

const passedOn =
  /^(?:PATH|HOME|TMPDIR|SYSTEMROOT|GIT_EXEC_PATH|GIT_(?:PROXY_)?SSL_\w+|SSL_CERT_\w+|(?:HTTPS?|NO|ALL)_PROXY)$/i;

/** Passes settings through the environment, so that a token appears neither in process arguments nor on disk. */
export function gitEnvironment(gitDir: string, settings: Record<string, string> = {}): NodeJS.ProcessEnv {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => passedOn.test(name))),
    ...gitConfigVariables(settings),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_DIR: gitDir,
    GIT_TERMINAL_PROMPT: "0",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
    LC_ALL: "C",
  };
  return env as unknown as NodeJS.ProcessEnv;
}

/** Stderr that matches `distrust` is also a failure, since git often exits 0 after skipping what it cannot read. */
export async function runGit(
  gitDir: string,
  args: string[],
  settings?: Record<string, string>,
  distrust?: RegExp,
): Promise<string> {
  const { code, stdout, stderr } = await runToEnd({ command: "git", args, env: gitEnvironment(gitDir, settings) });
  if (code === 0 && !distrust?.test(stderr)) return stdout.toString();
  throw new GitError(`git ${args[0]} failed: ${stderr.slice(-1000)}`, code);
}
