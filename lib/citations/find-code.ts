import { type Anchor, isUnchanged } from "../domain/citation.ts";
import { isAboutSomethingElse, lostTerms } from "./drift.ts";
import { readPassage } from "./passage.ts";
import type { CodeReader } from "./reader.ts";
import { findSameKey, findSurvivor } from "./survivors.ts";
import { isFound, type Tracked, trackAnchor } from "./track.ts";
import type { Tree } from "./tree.ts";

/** Tracks an anchor's code, and corrects the tracker by what the fact says of it. */
export async function findCode(reader: CodeReader, fact: string, anchor: Anchor, commit: string): Promise<Tracked> {
  const tracked = await trackAnchor(reader, anchor, commit);
  if (isFound(tracked) && anchor.kind !== "lines" && tracked.entry.id !== anchor.objectId) {
    const passage = await readPassage(reader, tracked);
    if (!passage) return { status: "unknown" };
    if (lostTerms(anchor, [passage]).length > 0) return { ...tracked, status: "changed" };
  }
  const found = isUnchanged(tracked.status) ? tracked : await survivingCode({ reader, commit }, anchor, tracked);
  return isFound(found) && (await isAboutSomethingElse(reader, fact, anchor, found)) ? { status: "gone" } : found;
}

async function survivingCode(tree: Tree, anchor: Anchor, tracked: Tracked): Promise<Tracked> {
  if (tracked.status === "unknown" || !(await hasLanded(tree.reader, anchor, tree.commit))) return tracked;
  if (!isFound(tracked)) return (await findSameKey(tree, anchor)) ?? (await findSurvivor(tree, anchor)) ?? tracked;
  // A single line may resemble its neighbour more than its own new form.
  const key = anchor.excerpt?.lines.length === 1 && (await findSameKey(tree, anchor));
  if (key) return key.range?.start === tracked.range?.start ? tracked : key;
  const passage = await readPassage(tree.reader, tracked);
  const hasLostAll = anchor.codeTerms.length > 0 && !anchor.codeTerms.some((term) => passage?.codeTerms.has(term));
  return (hasLostAll && (await findSurvivor(tree, anchor))) || tracked;
}

export async function hasLanded(reader: CodeReader, anchor: Anchor, commit: string): Promise<boolean> {
  for (const ancestor of [anchor.commit, ...anchor.landedAt]) {
    if (ancestor && (await reader.descendsFrom(commit, ancestor))) return true;
  }
  return false;
}
