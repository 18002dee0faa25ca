import type { Context as ProbotContext } from "probot";
import { parseCommentCommand } from "../../domain/comment-command.ts";
import type { CommentEvent } from "../../operations/pulls/comment.ts";

type Payload<Name extends "pull_request_review_comment" | "pull_request_review" | "issue_comment"> =
  ProbotContext<Name>["payload"];

interface User {
  id: number;
  login: string;
  type?: string;
}

interface Written {
  id: number;
  html_url: string;
  body: string | null;
  user: User | null;
}

type Particulars = Pick<CommentEvent, "kind" | "pullNumber" | "threadId" | "place"> & {
  time: string | null | undefined;
};

export function fromReviewComment(payload: Payload<"pull_request_review_comment">): CommentEvent | null {
  const { comment } = payload;
  // `line` and `commit_id` move with the pull request; the original ones say what the writer was looking at.
  const end = comment.subject_type === "file" ? null : comment.original_line;
  const spansSides = comment.start_side && comment.start_side !== comment.side;
  const range = end ? { start: (!spansSides && comment.original_start_line) || end, end } : undefined;
  return toCommentEvent(payload, comment, {
    kind: "review_comment",
    pullNumber: payload.pull_request.number,
    threadId: BigInt(comment.in_reply_to_id ?? comment.id),
    time: comment.updated_at,
    place: { commit: comment.original_commit_id, path: comment.path, range, inBase: comment.side === "LEFT" },
  });
}

export function fromReview(payload: Payload<"pull_request_review">): CommentEvent | null {
  if (payload.action === "dismissed") return null;
  const { review, pull_request: pull } = payload;
  return toCommentEvent(payload, review, {
    kind: "review",
    pullNumber: pull.number,
    threadId: null,
    time: review.submitted_at,
  });
}

export function fromIssueComment(payload: Payload<"issue_comment">): CommentEvent | null {
  const { issue, comment } = payload;
  if (!issue.pull_request) return null;
  return toCommentEvent(payload, comment, {
    kind: "issue_comment",
    pullNumber: issue.number,
    threadId: null,
    time: comment.updated_at,
  });
}

/** Null for what cannot matter: a bot's doing, or a comment that neither has nor had a command. */
function toCommentEvent(
  payload: { action: string; sender: User; changes?: { body?: { from: string } } },
  written: Written,
  { time, ...particulars }: Particulars,
): CommentEvent | null {
  const [body, previousBody] = [written.body ?? "", payload.changes?.body?.from];
  const action = (["created", "edited", "deleted"] as const).find(
    (name) => name === payload.action.replace("submitted", "created"),
  );
  if (!action || !written.user || written.user.type === "Bot" || payload.sender.type === "Bot") return null;
  // A comment whose command was edited out may still have a fact to take with it.
  if (action !== "deleted" && !parseCommentCommand(body) && !parseCommentCommand(previousBody ?? "")) return null;
  const person = ({ id, login }: User) => ({ userId: BigInt(id), login });
  return {
    ...particulars,
    action,
    id: BigInt(written.id),
    url: written.html_url,
    body,
    previousBody,
    revisedAt: new Date(time ?? 0),
    author: person(written.user),
    sender: person(payload.sender),
  };
}
