import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { devNull } from "node:os";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Passed through the environment, which unlike arguments is hidden from other users. */
  config?: Record<string, string>;
  cwd?: string;
}

const BASE_CONFIG = {
  "core.attributesFile": devNull,
  "gc.auto": "0",
  "maintenance.auto": "false",
  "http.proxy": "",
};

export class GitError extends Error {}

function environment({ env, config }: GitOptions): NodeJS.ProcessEnv {
  const isolated = { ...process.env };
  for (const name of Object.keys(isolated)) if (name.startsWith("GIT_")) delete isolated[name];
  const settings = Object.entries({ ...BASE_CONFIG, ...config });
  for (const [index, [key, value]] of settings.entries()) {
    isolated[`GIT_CONFIG_KEY_${index}`] = key;
    isolated[`GIT_CONFIG_VALUE_${index}`] = value;
  }
  return {
    ...isolated,
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ASKPASS: "",
    LC_ALL: "C",
    ...env,
  };
}

/** Starts git untouched by the machine's git settings. Without `gitDir`, git works on `cwd`. */
export function spawnGit(gitDir: string | null, args: string[], options: GitOptions): ChildProcessWithoutNullStreams {
  const location = gitDir ? [`--git-dir=${gitDir}`] : [];
  const child = spawn("git", [...location, ...args], { cwd: options.cwd, env: environment(options) });
  // Git may exit without reading its input; its exit code tells what went wrong.
  child.stdin.on("error", () => {});
  child.stdin.end(options.input);
  return child;
}

export function gitBytes(gitDir: string | null, args: string[], options: GitOptions = {}): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(gitDir, args, options);
    const output: Buffer[] = [];
    const errors: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => errors.push(chunk));
    child.on("error", (cause) => reject(new Error("Could not run git. Is it installed and on PATH?", { cause })));
    child.on("close", (code) => {
      if (code === 0) resolve(Buffer.concat(output));
      else reject(new GitError(`git ${args[0]} failed: ${Buffer.concat(errors).toString().trim()}`));
    });
  });
}

export async function git(gitDir: string | null, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(gitDir, args, options)).toString().replace(/\n$/, "");
}

/** For commands that say "no" by failing. */
export async function tryGit(gitDir: string | null, args: string[], options?: GitOptions): Promise<string | undefined> {
  try {
    return await git(gitDir, args, options);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

export async function initBare(gitDir: string): Promise<void> {
  await git(null, ["init", "--quiet", "--bare", "--template=", "--initial-branch=main", "--", gitDir]);
}
