import { posix } from "node:path";
import type { Anchor, ClaimedName, Reason } from "../domain/citation.ts";
import { findPath, searchWord, standsAt } from "./claims.ts";
import { isFound, trackAnchor } from "./track.ts";
import type { Tree } from "./tree.ts";

/** Where a claimed name stands at a commit; undefined if it is lost. It looks first where the name stood. */
export async function locateName(tree: Tree, claim: ClaimedName): Promise<string | undefined> {
  const { name, path, kind } = claim;
  if (await standsAt(tree, claim)) return path;
  if (claim.isLink) return undefined;
  if (kind === "word" || kind === "symbol") return (await searchWord(tree, name, claim))?.path;
  // A bare file name still holds after a move, as does what is placed in that file.
  if (kind === "path")
    return name.replace(/^\.\/|\/$/g, "") === path && path.includes("/") ? undefined : findPath(tree, name, [path]);
  const moved = !(await tree.reader.entry(tree.commit, path)) && (await findPath(tree, posix.basename(path), [path]));
  return moved && (await standsAt(tree, { ...claim, path: moved })) ? moved : undefined;
}

export async function whyLost(tree: Tree, { name, path, kind, since }: ClaimedName, anchor: Anchor): Promise<Reason> {
  if (kind === "word") return { text: `names \`${name}\`, which is no longer in the code`, paths: [] };
  if (kind === "symbol") return { text: `names \`${name}\`, which is no longer defined`, paths: [] };
  if (kind !== "path") {
    const verb = kind === "defined" ? "defines" : "has";
    return { text: `names \`${name}\`, which \`${path}\` no longer ${verb}`, paths: [path] };
  }
  const { reader, commit } = tree;
  const known = since ?? anchor.commit;
  const from = known && (await reader.has(known)) ? known : null;
  if (!from || !(await reader.entry(from, path)))
    return { text: `names \`${name}\`, which no longer exists`, paths: [] };
  const renamed = await renamedPath(tree, path, from);
  const [last] = await reader.commitsTouching(path, from, commit, 1);
  const when = last ? ` in ${last.slice(0, 7)}` : "";
  return renamed
    ? { text: `names \`${name}\`, renamed to \`${renamed}\`${when}`, paths: [renamed] }
    : { text: `names \`${name}\`, removed${when}`, paths: [] };
}

/** What a file or folder of the commit `from` is called in the tree. */
export async function renamedPath({ reader, commit }: Tree, path: string, from: string): Promise<string | undefined> {
  const entry = await reader.entry(from, path);
  if (!entry) return undefined;
  const whole = { kind: entry.kind === "folder" ? "folder" : "file", range: null, excerpt: null } as const;
  const tracked = await trackAnchor(reader, { ...whole, path, commit: from, objectId: entry.id }, commit);
  return isFound(tracked) ? tracked.path : undefined;
}
