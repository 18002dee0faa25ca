import { IbidError } from "../../base/errors.ts";
import type { Citation, TextCitation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type StoreRequest, storeRequest } from "../../domain/requests.ts";
import type { Person } from "../../github/people.ts";
import type { Pull } from "../../github/pulls.ts";
import type { WrittenComment } from "../../github/written-comments.ts";
import type { Context } from "../context.ts";
import { anchorCitation } from "../facts/anchor-citations.ts";
import { followFile } from "../repositories/follow-file.ts";
import type { Access } from "../repositories/open-repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";

/** A comment, as one event reported it. */
export interface CommentEvent extends WrittenComment {
  action: "created" | "edited" | "deleted";
  /** What an edit replaced. */
  previousBody: string | undefined;
  sender: Person;
}

/** The store request of a `remember` command, validated and guarded. */
export function checkedRequest(comment: CommentEvent, text: string): StoreRequest {
  if (text === "")
    throw new IbidError("invalid_request", "Write what to remember after the command, on the same line.");
  if (text.endsWith(":")) {
    throw new IbidError(
      "invalid_request",
      "The text ends in a colon, and code blocks and quotes are not stored. Write it as a sentence.",
    );
  }
  const request = parseRequest(storeRequest, { fact: text, source: { agent: "pull-request", url: comment.url } });
  guardMemory(request);
  return request;
}

export function quoteOf(comment: CommentEvent, text: string): TextCitation {
  return { type: "text", text: `${comment.sender.login} on #${comment.pullNumber}: "${text}"`, url: comment.url };
}

export function isQuoteOf(comment: CommentEvent, citation: Citation): boolean {
  return citation.type === "text" && citation.url === comment.url;
}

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
