import { posix } from "node:path";

const MAX_LINES = 30;

/** The working directory after `cd target`: "" for the root, and undefined if it is computed or outside the repository. */
export function folderAfter(folder: string, target: string): string | undefined {
  const path = target.replace(/^(["'])(.*)\1$/, "$2");
  if (!/^[\w.@][\w.@/-]{0,200}$/.test(path)) return undefined;
  const reached = posix.join(folder, path, ".").replace(/^\.$/, "");
  return reached.startsWith("..") ? undefined : reached;
}

/** The lines of a step's script, each with the folder that it runs in, for as long as that is known. */
export function placedLinesOf(script: string, start: string | undefined): { typed: string; folder: string }[] {
  if (/^[ \t]*(?:if|for|case|while)\b/m.test(script)) return [];
  const placed: { typed: string; folder: string }[] = [];
  let folder = start;
  const lines = script.replaceAll("\\\n", "\\").split("\n", MAX_LINES);
  // Without quotes, conditions or comments, a chain is one command after another.
  for (const line of lines.flatMap((whole) => (/["'`|([#\\]/.test(whole) ? whole : whole.split(" && ", MAX_LINES)))) {
    const [, target, rest = ""] = /^(?:cd|pushd) (\S+)(?: && (.*))?$/.exec(line.trim()) ?? [];
    if (target && folder !== undefined) folder = folderAfter(folder, target);
    const typed = target ? rest : line.trim();
    if (folder === undefined || /(?:^|[&;(|] ?)(?:cd|pushd|popd)\b/.test(typed)) break;
    placed.push({ typed, folder });
  }
  return placed;
}
