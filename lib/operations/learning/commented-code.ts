import type { Citation } from "../../domain/citation.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { anchorCitation } from "../facts/anchor-citations.ts";
import { followFile } from "../repositories/follow-file.ts";
import type { Access } from "../repositories/open-repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import type { CommentEvent } from "./comment.ts";

/** Cites the code that a review comment is on, as its writer saw it. */
export async function commentedCode(
  context: Context,
  { access, comment, pull }: { access: Access; comment: CommentEvent; pull: Pull },
  fact: string,
): Promise<Citation[]> {
  if (!comment.place) return [];
  const { range, inBase } = comment.place;
  let { path } = comment.place;
  let commit = await findCommit(context, access.repository, comment.place.commit);
  const reader = readerOf(context, access.repository);
  // A comment on a deleted file is, like one on a deleted line, about the code as it was.
  if (commit && (inBase || !(await reader.entry(commit, path)))) {
    const base = await findCommit(context, access.repository, pull.baseCommit);
    const mergeBase = base && (await reader.mergeBase(base, commit));
    // GitHub names a renamed file by its new path, on both sides of the diff.
    if (mergeBase) path = (await followFile(reader, path, commit, mergeBase))?.path ?? path;
    commit = mergeBase;
  }
  const at = { fact, commit, refName: "the commented commit" };
  const citation = await anchorCitation(context, access, { type: "file", path, range }, at);
  return citation.type === "file" ? [{ ...citation, pullNumber: pull.number }] : [];
}
