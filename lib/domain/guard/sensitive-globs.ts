import ignore, { type Ignore } from "ignore";
import { LRUCache } from "lru-cache";
import { normalize } from "../../base/normalize.ts";
import { ignorePatternsOf } from "./ignore-patterns.ts";

export type PathKind = "file" | "folder";

/** Linux's PATH_MAX. A longer path cannot be checked out, and counts as sensitive without being matched. */
const MAX_PATH = 4096;
/** A path that needs more name comparisons also counts as sensitive. That takes hundreds of folders and hostile globs. */
const MAX_COMPARISONS = 2_000_000;
const globstar = /^\*{2,}$/;
const innerGlobstar = /(?:^|\/)\*{2,}\//;

/**
 * `ignore` compiles each `**` to a nested loop, and a few of them backtrack for hours on a deep path.
 * So a pattern with one before its last name is matched name by name, where null stands for `**`.
 */
interface DeepPattern {
  names: (Ignore | null)[];
  foldersOnly: boolean;
}

interface Compiled {
  shallow: Ignore;
  deep: DeepPattern[];
  deepNames: number;
}

const compiled = new LRUCache<string, Compiled>({
  maxSize: 500_000,
  sizeCalculation: (_, key) => key.length,
  memoMethod: (key) => compile(JSON.parse(key)),
});

/**
 * Whether git would ignore the path under these globs, in any case. Without a `kind` the path may be a folder's,
 * as a citation's may, so `secrets/` matches `secrets`.
 */
export function matchesSensitiveGlob(path: string, globs: string[], kind: PathKind = "folder"): boolean {
  if (globs.length === 0) return false;
  if (path.length > MAX_PATH) return true;
  const { shallow, deep, deepNames } = compiled.memo(JSON.stringify(globs));
  const isFolder = kind === "folder";
  return [...new Set([path, normalize(path, "NFC")])].map(namesOf).some((names) => {
    if (names.length === 0) return false;
    if (deepNames * names.length > MAX_COMPARISONS) return true;
    const relative = names.join("/") + (isFolder ? "/" : "");
    return uncached(shallow).ignores(relative) || deep.some((pattern) => matchesDeep(pattern, names, isFolder));
  });
}

/** `ignore` throws on an absolute path, and on one that starts with `.` or `..`. */
function namesOf(path: string): string[] {
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names;
}

/** An `Ignore` caches every path that it tests, without limit. A copy shares only the compiled rules. */
function uncached(rules: Ignore): Ignore {
  return ignore().add(rules);
}

function compile(globs: string[]): Compiled {
  const patterns = [...new Set(globs.flatMap(ignorePatternsOf).flatMap(withOwnFolder))];
  const deep = patterns.filter((pattern) => innerGlobstar.test(pattern)).map(compileDeep);
  return {
    shallow: ignore().add(patterns.filter((pattern) => !innerGlobstar.test(pattern))),
    deep,
    deepNames: deep.reduce((sum, { names }) => sum + names.length, 0),
  };
}

/** `secrets/**` matches all that is in the folder, so a citation of the folder counts too. */
function withOwnFolder(pattern: string): string[] {
  const folder = /^\/?(.+\/)\*\*$/s.exec(pattern)?.[1];
  return folder ? [pattern, `/${folder}`] : [pattern];
}

function compileDeep(pattern: string): DeepPattern {
  const trimmed = pattern.replace(/(?<![\\ ]) +$/, "");
  const names = trimmed.split("/").filter(Boolean);
  return {
    // A last `**` needs one more name, as `*` does. The slashes keep `#`, `!` and a last space literal.
    names: names.map((name, index) =>
      globstar.test(name) && index < names.length - 1 ? null : ignore().add([`/${name}/`]),
    ),
    foldersOnly: trimmed.endsWith("/"),
  };
}

/** Takes time in proportion to the pattern's names times the path's. */
function matchesDeep(pattern: DeepPattern, names: string[], isFolder: boolean): boolean {
  const folders = names.map((name) => `${name}/`);
  // How many of the path's names the pattern may have used up so far, in ascending order.
  let counts = [0];
  for (const rule of pattern.names) {
    const [least] = counts;
    if (least === undefined) return false;
    if (rule) {
      const matcher = uncached(rule);
      const matchesAt = (count: number) => count < names.length && matcher.ignores(folders[count] as string);
      counts = counts.filter(matchesAt).map((count) => count + 1);
    } else counts = Array.from({ length: names.length - least }, (_, index) => least + index);
  }
  return counts.some((count) => count < names.length || isFolder || !pattern.foldersOnly);
}
