import { execFile } from "node:child_process";

/** A hook that git itself runs inherits these, and they would point at another repository than the folder's. */
const PLACES = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** Git as the person has set it up, with their remotes and ignore rules. Null if it fails, or is not installed. */
export function localGit(folder: string, args: string[]): Promise<string | null> {
  const inherited = Object.entries(process.env).filter(([name]) => !PLACES.test(name));
  // Without optional locks, looking at the tree never gets in the way of the person's own git.
  const own = { GIT_OPTIONAL_LOCKS: "0", GIT_LITERAL_PATHSPECS: "1", GIT_TERMINAL_PROMPT: "0" };
  const env = { ...Object.fromEntries(inherited), ...own } as unknown as NodeJS.ProcessEnv;
  return new Promise((resolve) => {
    const options = { env, maxBuffer: 256 * 1024 * 1024, windowsHide: true };
    execFile("git", ["-C", folder, ...args], options, (error, stdout) => resolve(error ? null : stdout));
  });
}
