import type { LineRange } from "../domain/citation.ts";
import type { Person } from "./people.ts";

// Webhooks and the API give comments in the same shape.

/** A review comment, a review or a pull request comment, by a person. */
export interface WrittenComment {
  kind: "review_comment" | "review" | "issue_comment";
  id: bigint;
  pullNumber: number;
  /** The review comment that starts its thread. */
  threadId: bigint | null;
  url: string;
  body: string;
  /** In whole seconds. A review has only the time of its submission. */
  revisedAt: Date;
  author: Person;
  /** The code that a review comment is on. With `inBase`, the lines are those before the pull request. */
  place?: { commit: string; path: string; range: LineRange | undefined; inBase: boolean };
  diffHunk?: string;
}

export interface User {
  id: number | bigint;
  login: string;
  type?: string;
}

interface Written {
  id: number | bigint;
  html_url: string;
  body: string | null;
  user: User | null;
}

interface ReviewComment extends Written {
  updated_at: string;
  in_reply_to_id?: number;
  path: string;
  diff_hunk: string;
  subject_type?: string;
  side?: string;
  start_side?: string | null;
  original_commit_id: string;
  original_line?: number | null;
  original_start_line?: number | null;
}

/** Null for a bot, and for an account that is gone. */
export function personOf(user: User | null): Person | null {
  return user && user.type !== "Bot" ? { userId: BigInt(user.id), login: user.login } : null;
}

export function readReviewComment(comment: ReviewComment, pullNumber: number): WrittenComment | null {
  // `line` and `commit_id` move with the pull request; the original ones say what the writer was looking at.
  const end = comment.subject_type === "file" ? null : comment.original_line;
  const spansSides = comment.start_side && comment.start_side !== comment.side;
  const range = end ? { start: (!spansSides && comment.original_start_line) || end, end } : undefined;
  return read(comment, comment.updated_at, {
    kind: "review_comment",
    pullNumber,
    threadId: BigInt(comment.in_reply_to_id ?? comment.id),
    place: { commit: comment.original_commit_id, path: comment.path, range, inBase: comment.side === "LEFT" },
    diffHunk: comment.diff_hunk,
  });
}

export function readReview(review: Written & { submitted_at?: string | null }, pullNumber: number) {
  return read(review, review.submitted_at, { kind: "review", pullNumber, threadId: null });
}

export function readIssueComment(comment: Written & { updated_at: string }, pullNumber: number) {
  return read(comment, comment.updated_at, { kind: "issue_comment", pullNumber, threadId: null });
}

type Details = Pick<WrittenComment, "kind" | "pullNumber" | "threadId" | "place" | "diffHunk">;

function read(written: Written, time: string | null | undefined, details: Details): WrittenComment | null {
  const { id, html_url: url, body, user } = written;
  const author = personOf(user);
  return author && { ...details, id: BigInt(id), url, body: body ?? "", revisedAt: new Date(time ?? 0), author };
}
