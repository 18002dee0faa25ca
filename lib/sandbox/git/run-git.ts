import { devNull } from "node:os";
import { gitConfigVariables } from "../../base/git-config.ts";
import { runToEnd } from "../../base/launcher.ts";
import type { Program } from "../../base/program.ts";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;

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

const inherited = Object.entries(process.env).filter(([name]) =>
  /^(?:PATH|HOME|TMPDIR|SYSTEMROOT|LD_\w+)$/i.test(name),
);

function environment({ env, config }: GitOptions): Program["env"] {
  return {
    ...Object.fromEntries(inherited),
    ...gitConfigVariables({ ...BASE_CONFIG, ...config }),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ASKPASS: "",
    LC_ALL: "C",
    ...env,
  };
}

/** Runs git without the machine's git configuration. Without `gitDir`, it works on `cwd`. */
export function gitProgram(gitDir: string | null, args: string[], options: GitOptions): Program {
  const location = gitDir ? [`--git-dir=${gitDir}`] : [];
  return {
    command: "git",
    args: [...location, ...args],
    cwd: options.cwd,
    env: environment(options),
    input: options.input,
  };
}

export async function gitBytes(gitDir: string | null, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const { code, stdout, stderr } = await runToEnd(gitProgram(gitDir, args, options)).catch((cause) => {
    throw new Error("Could not run git. Is it installed and on PATH?", { cause });
  });
  if (code !== 0) throw new GitError(`git ${args[0]} failed: ${stderr}`);
  return stdout;
}

export async function git(gitDir: string | null, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(gitDir, args, options)).toString().replace(/\n$/, "");
}

/** Returns undefined if git exits with an error. */
export async function tryGit(gitDir: string | null, args: string[], options?: GitOptions): Promise<string | undefined> {
  try {
    return await git(gitDir, args, options);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

export async function initBare(gitDir: string): Promise<void> {
  const options = ["--quiet", "--bare", "--template=", "--initial-branch=main", "--object-format=sha1"];
  await git(null, ["init", ...options, "--", gitDir]);
}
