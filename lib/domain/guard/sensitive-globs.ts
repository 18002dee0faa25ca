import { globMatcher } from "../globs.ts";

/** As in .gitignore: a glob with no inner slash matches at any depth, and one that matches a folder covers all in it. */
export function matchesSensitiveGlob(path: string, globs: string[]): boolean {
  if (globs.length === 0) return false;
  const patterns = globs.flatMap((glob) => {
    const bare = glob.toLowerCase().replace(/\/+$/, "");
    const rooted = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
    return [rooted, `${rooted}/**`];
  });
  return globMatcher([path.toLowerCase()], true)(patterns);
}
