import type { Context as ProbotContext } from "probot";
import {
  personOf,
  readIssueComment,
  readReview,
  readReviewComment,
  type User,
  type WrittenComment,
} from "../../github/written-comments.ts";
import type { CommentEvent } from "../../operations/learning/comment.ts";

type Payload<Name extends "pull_request_review_comment" | "pull_request_review" | "issue_comment"> =
  ProbotContext<Name>["payload"];

export function fromReviewComment(payload: Payload<"pull_request_review_comment">): CommentEvent | null {
  return toCommentEvent(payload, readReviewComment(payload.comment, payload.pull_request.number));
}

export function fromReview(payload: Payload<"pull_request_review">): CommentEvent | null {
  if (payload.action === "dismissed") return null;
  return toCommentEvent(payload, readReview(payload.review, payload.pull_request.number));
}

export function fromIssueComment(payload: Payload<"issue_comment">): CommentEvent | null {
  const { issue, comment } = payload;
  return issue.pull_request ? toCommentEvent(payload, readIssueComment(comment, issue.number)) : null;
}

/** Null for a bot's doing. */
function toCommentEvent(
  payload: { action: string; sender: User; changes?: { body?: { from: string } } },
  written: WrittenComment | null,
): CommentEvent | null {
  const action = (["created", "edited", "deleted"] as const).find(
    (name) => name === payload.action.replace("submitted", "created"),
  );
  const sender = personOf(payload.sender);
  return action && written && sender ? { ...written, action, previousBody: payload.changes?.body?.from, sender } : null;
}
