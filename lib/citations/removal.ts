import { memoized } from "../base/work.ts";
import type { ClaimedName } from "../domain/citation.ts";
import { standsAt } from "./claims.ts";
import { locateName, renamedPath } from "./lost-names.ts";
import { holdsName } from "./names.ts";
import type { CodeReader } from "./reader.ts";
import { sourceAt, type Tree } from "./tree.ts";

/** Commits, each followed by its parents. Parents come before their children. */
type Ancestry = string[][];

/** How many moves of a name from file to file are followed. */
const MAX_MOVES = 5;
const MAX_LINES_COMPARED = 20;

/** Numbers the commits, since every lost name walks through them. */
const graphOf = memoized((ancestry: Ancestry) => {
  const numbers = new Map(ancestry.map(([commit], number) => [commit, number]));
  return { numbers, parents: ancestry.map((commits) => commits.slice(1).map((each) => numbers.get(each) ?? -1)) };
});

/** One line of descent from `since` to the last commit, oldest first. */
function descent(ancestry: Ancestry, since: string): string[] {
  const { numbers, parents } = graphOf(ancestry);
  const first = numbers.get(since) ?? 0;
  const towardsFirst = new Int32Array(ancestry.length).fill(-1);
  const descends = (number: number) => number === first || (towardsFirst[number] ?? -1) >= 0;
  for (let at = first + 1; at < ancestry.length; at++) towardsFirst[at] = parents[at]?.find(descends) ?? -1;
  const line = [];
  for (let at = ancestry.length - 1; at >= 0; at = towardsFirst[at] as number) line.push(ancestry[at]?.[0] as string);
  return line.reverse();
}

/**
 * The commit that removed a name which stood at `since`, and the name's last place before it. It bisects, which reads
 * a few trees, where `git log` would compare those of every commit.
 */
export async function findRemoval(reader: CodeReader, ancestry: Ancestry, lost: ClaimedName, since: string) {
  const line = descent(ancestry, since);
  let claim = lost;
  let low = 0;
  for (let moves = 0; ; moves++) {
    let high = line.length - 1;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (await standsAt({ reader, commit: line[middle] as string }, claim)) low = middle;
      else high = middle;
    }
    const [before, after] = [line[low] as string, line[high] as string];
    const path = moves < MAX_MOVES && (await locateName({ reader, commit: after }, claim));
    if (path && high < line.length - 1) {
      claim = { ...claim, path };
      low = high;
      continue;
    }
    const parentsOf = (commit: string) => ancestry[graphOf(ancestry).numbers.get(commit) ?? -1]?.slice(1) ?? [];
    const isMerge = parentsOf(after).length > 1;
    // A merge only brings the removal in.
    for (const commit of isMerge ? await reader.commitsTouching(claim.path, before, after, 100) : []) {
      const [parent] = parentsOf(commit);
      const stood = parent && (await standsAt({ reader, commit: parent }, claim));
      if (stood && !(await standsAt({ reader, commit }, claim))) return { claim, before: parent, after: commit };
    }
    return { claim, before, after };
  }
}

/** What a name that was lost between two commits is called in the tree `now`. */
export async function findNewName(now: Tree, claim: ClaimedName, before: string, after: string) {
  const { reader } = now;
  if (claim.kind === "path") {
    const renamed = await renamedPath({ reader, commit: after }, claim.path, before);
    return renamed && renamedPath(now, renamed, after);
  }
  const [old, edited] = await Promise.all([before, after].map((commit) => sourceAt({ reader, commit }, claim.path)));
  if (!old || !edited) return undefined;
  // A rename leaves a line as it was, but for one word that is new to the file.
  const [oldLines, newLines] = [old.source.code, edited.source.code];
  const oldCode = oldLines.join("\n");
  const uses = [...oldLines.entries()].filter(([, line]) => holdsName(line, claim.name)).slice(0, MAX_LINES_COMPARED);
  const isNew = async (name: string) =>
    claim.kind === "defined"
      ? !(await standsAt({ reader, commit: before }, { ...claim, name }))
      : !holdsName(oldCode, name);
  const names = new Set<string>();
  for (const [index, line] of uses) {
    const [head = "", tail = ""] = line.split(claim.name, 2);
    // A make target stands alone in its line, so its recipe has to match.
    const isAlone = !/\w/.test(head + tail);
    for (const [at, other] of newLines.entries()) {
      if (!other.startsWith(head) || !other.endsWith(tail)) continue;
      if (isAlone && !(claim.kind === "defined" && newLines[at + 1] === oldLines[index + 1])) continue;
      const name = other.slice(head.length, other.length - tail.length);
      if (/^[\w$][\w$:.-]{0,100}$/.test(name) && (await isNew(name))) names.add(name);
    }
  }
  const [name] = names;
  return name && names.size === 1 && (await locateName(now, { ...claim, name })) ? name : undefined;
}
