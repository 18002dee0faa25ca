import { execFile } from "node:child_process";

/** A process started by a git hook inherits these variables, which would point git at another repository. */
const PLACES = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** Runs git with the user's own configuration, remotes and ignore rules. Null if it fails or is not installed. */
export function localGit(folder: string, args: string[]): Promise<string | null> {
  const inherited = Object.entries(process.env).filter(([name]) => !PLACES.test(name));
  // Without optional locks, `git status` never blocks the user's own git commands.
  const own = { GIT_OPTIONAL_LOCKS: "0", GIT_LITERAL_PATHSPECS: "1", GIT_TERMINAL_PROMPT: "0" };
  const env = { ...Object.fromEntries(inherited), ...own } as unknown as NodeJS.ProcessEnv;
  return new Promise((resolve) => {
    const options = { env, maxBuffer: 256 * 1024 * 1024, windowsHide: true };
    execFile("git", ["-C", folder, ...args], options, (error, stdout) => resolve(error ? null : stdout));
  });
}
