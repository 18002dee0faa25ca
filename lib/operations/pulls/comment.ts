import { IbidError } from "../../base/errors.ts";
import type { CommentKind } from "../../db/generated/enums.ts";
import type { LineRange, TextCitation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type StoreRequest, storeRequest } from "../../domain/requests.ts";
import type { Person } from "../../github/people.ts";

/** A review comment, a review or a pull request comment, as one event reported it. */
export interface CommentEvent {
  action: "created" | "edited" | "deleted";
  kind: CommentKind;
  id: bigint;
  pullNumber: number;
  /** The review comment that starts its thread. */
  threadId: bigint | null;
  url: string;
  body: string;
  /** What an edit replaced. */
  previousBody: string | undefined;
  /** In whole seconds. A review has only the time of its submission. */
  revisedAt: Date;
  author: Person;
  sender: Person;
  /** The code that a review comment is on. With `inBase`, the lines are those before the pull request. */
  place?: { commit: string; path: string; range: LineRange | undefined; inBase: boolean };
}

/** What a `remember` command asks to store, past the guard. */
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
