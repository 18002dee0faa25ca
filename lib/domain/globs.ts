import { createContext, Script } from "node:vm";
import picomatch from "picomatch";

const PATIENCE_MS = 100;
const callWork = new Script("work()");

/** Tells whether a fact's globs take in any of these paths. A glob that starts with `!` takes paths out again. */
export function globMatcher(paths: string[], whenTooSlow = false): (globs: string[]) => boolean {
  const answers = new Map<string, boolean>();
  const scope = createContext();

  function matches(globs: string[]): boolean {
    const included = globs.filter((glob) => !glob.startsWith("!"));
    const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
    scope.work = () => {
      const isMatch = picomatch(included.length > 0 ? included : "**", { dot: true, ignore });
      return paths.some((path) => isMatch(path));
    };
    try {
      // A glob of many stars can backtrack for hours, and only a script's timeout interrupts a regular expression.
      return callWork.runInContext(scope, { timeout: PATIENCE_MS });
    } catch {
      return whenTooSlow;
    }
  }

  return (globs) => {
    const key = globs.join("\0");
    const answer = answers.get(key) ?? matches(globs);
    answers.set(key, answer);
    return answer;
  };
}
