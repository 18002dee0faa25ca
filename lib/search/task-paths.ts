import { posix } from "node:path";

const untidy = /\\|\/\/|(?:^|\/)\.\.?\//;
const root = /^(?:file:)?(?:\/?[a-z]:|~)?\//i;
const MAX_SEGMENTS = 24;

/**
 * A task's path as the repository would write it. Where the checkout starts in an absolute path is not said, so the
 * endings that go furthest into known folders stand for it.
 */
export function repositoryPathsOf(written: string, isKnown: (path: string) => boolean): string[] {
  const path = untidy.test(written) ? posix.normalize(written.replaceAll("\\", "/")) : written;
  if (!root.test(path)) return [path === "./" ? "." : path];
  const names = path.replace(root, "").split("/").filter(Boolean).slice(-MAX_SEGMENTS);
  const endings = names.map((_, start) => names.slice(start));
  const depths = endings.map((ending) => knownDepthOf(ending, isKnown));
  const deepest = Math.max(0, ...depths);
  if (deepest === 0) return [names.join("/")];
  return endings.filter((_, index) => depths[index] === deepest).map((ending) => ending.join("/"));
}

function knownDepthOf(names: string[], isKnown: (path: string) => boolean): number {
  return names.findLastIndex((_, last) => isKnown(names.slice(0, last + 1).join("/"))) + 1;
}
