import { inTurn } from "../../base/work.ts";
import { anchorAt, rekeyAnchor } from "../../citations/anchor.ts";
import { voterOf } from "../../domain/access.ts";
import type { Anchor, CodeCitation, Excerpt } from "../../domain/citation.ts";
import { guardPath, guardText } from "../../domain/guard/guard.ts";
import { maskSecrets } from "../../domain/guard/secrets.ts";
import type { GitReader } from "../../git/git-reader.ts";
import type { Context } from "../context.ts";
import type { AnchorPoint } from "../facts/anchor-citations.ts";
import type { Access } from "../repositories/open-repository.ts";
import { readerOf } from "../repositories/resolve-ref.ts";

/** Imports a citation with its anchors. Null if the repository contradicts every anchor. */
export async function adoptCitation(
  context: Context,
  { actor, repository }: Access,
  citation: CodeCitation,
  at: AnchorPoint,
): Promise<CodeCitation | null> {
  const anchors: Anchor[] = [];
  for (const claimed of citation.anchors) {
    guardPath(claimed.path, repository.account.sensitivePaths);
    const anchor = await adoptAnchor(readerOf(context, repository), claimed, at);
    if (anchor) anchors.push(anchor);
  }
  if (anchors.length === 0) return null;
  const isUnpushed = anchors.some(({ commit }) => commit === null);
  return { ...citation, anchors, snippetAuthorId: isUnpushed ? voterOf(actor) : undefined };
}

/**
 * An anchor on an unchanged blob counts as intact without being read, so a forged excerpt would be verified. Where git
 * has the code, the anchor is therefore rebuilt from git.
 */
async function adoptAnchor(reader: GitReader, claimed: Anchor, { fact, commit: head }: AnchorPoint) {
  const { path, range, commit, objectId } = claimed;
  const landedAt: string[] = [];
  for (const id of claimed.landedAt) if (await couldBeCommit(reader, id)) landedAt.push(id);
  if (commit && !(await couldBeCommit(reader, commit))) return null;

  // After a squash or a force push the anchor's commit is gone, but another may hold the same file.
  for (const holder of commit ? [commit, ...landedAt, head] : []) {
    if (!holder || !(await reader.has(holder))) continue;
    const entry = await reader.entry(holder, path);
    if (entry && (entry.id === objectId || (holder === commit && objectId === null))) {
      const file = range && entry.kind === "file" ? await reader.text(entry.id) : "binary";
      if (range && (typeof file === "string" || range.end > file.lines.length)) return null;
      return { ...claimed, ...(await anchorAt(reader, fact, holder, { path, range, entry })), commit, landedAt };
    }
    if (holder === commit) return null;
  }

  const claimedExcerpt = claimed.excerpt;
  const excerpt = claimedExcerpt && (await inTurn(() => guardedExcerpt(claimedExcerpt)));
  // An id that cannot be tied to this path may be that of a sensitive file.
  const isUnknownObject = commit && objectId && !(await reader.has(objectId));
  return rekeyAnchor(reader, { ...claimed, objectId: isUnknownObject ? objectId : null, excerpt, landedAt }, fact);
}

async function couldBeCommit(reader: GitReader, id: string): Promise<boolean> {
  return !(await reader.has(id)) || (await reader.findCommit(id)) === id;
}

function guardedExcerpt({ before, lines, after }: Excerpt): Excerpt {
  const masked = maskSecrets([...before, ...lines, ...after]);
  guardText("cited code", masked.join("\n"));
  const from = before.length;
  const to = before.length + lines.length;
  return { before: masked.slice(0, from), lines: masked.slice(from, to), after: masked.slice(to) };
}
