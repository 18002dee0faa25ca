import { IbidError } from "../../base/errors.ts";
import type { Citation, TextCitation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type StoreRequest, storeRequest } from "../../domain/requests.ts";
import type { Person } from "../../github/people.ts";
import type { WrittenComment } from "../../github/written-comments.ts";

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
