import type { Tx } from "../../db/database.ts";
import { parseCommentCommand } from "../../domain/comment-command.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { mayLearn } from "../repositories/request-learning.ts";
import type { CommentEvent } from "./comment.ts";
import { findReviewComment, mayStateRule, newReviewComment, reviewCommentKey, triageOf } from "./review-comment.ts";
import { withdrawReviewComment } from "./withdraw-review-comment.ts";

/** Queues a review comment for its own job, so that no command or push waits for a slow model. */
export async function takeComment(context: Context, repository: Repository, comment: CommentEvent): Promise<void> {
  const key = reviewCommentKey(repository, comment);
  const earlier = await findReviewComment(context, key);
  if (earlier && comment.action === "created") return;
  if (!earlier && !(await isWorthARow(context, repository, comment))) return;
  const { revisedAt, action } = comment;
  // Withdraw the suggestion now, or the command would reinforce it and then be deleted with it.
  if (earlier && action === "edited" && parseCommentCommand(comment.body))
    await withdrawReviewComment(context, repository, earlier, comment);
  await context.db.$transaction(async (tx) => {
    await tx.reviewComment.createMany({ data: newReviewComment(key, comment), skipDuplicates: true });
    const isDeleted = action === "deleted";
    const { count } = await tx.reviewComment.updateMany({
      where: { ...key, ...(!isDeleted && { state: { not: "deleted" }, revisedAt: { lte: revisedAt } }) },
      data: {
        revisedAt,
        version: { increment: 1 },
        sealedComment: seal(context, comment),
        state: isDeleted ? "deleted" : undefined,
      },
    });
    if (count > 0) await queueReview(context, tx, repository.id, comment.pullNumber);
  });
  context.queue.wake("review");
}

/** Webhooks are unordered: an edit or a delete may arrive before the comment's creation. */
async function isWorthARow(context: Context, repository: Repository, comment: CommentEvent): Promise<boolean> {
  if (!mayLearn(repository)) return false;
  for (const body of [comment.body, comment.previousBody]) {
    if (body && (await mayStateRule(context, repository, await triageOf(comment, body)))) return true;
  }
  return false;
}

/** Queues a confidence update after a pull request's push, close or merge. */
export async function requestWeighing(context: Context, repositoryId: bigint, pullNumber: number): Promise<void> {
  const where = { repositoryId, pullNumber, OR: [{ state: "waiting" as const }, { memoryId: { not: null } }] };
  if (!(await context.db.reviewComment.findFirst({ where, select: { state: true } }))) return;
  await context.db.$transaction((tx) => queueReview(context, tx, repositoryId, pullNumber));
  context.queue.wake("review");
}

function queueReview(context: Context, tx: Tx, repositoryId: bigint, pullNumber: number): Promise<void> {
  return context.queue.add(tx, "review", `repository ${repositoryId}`, { repositoryId: `${repositoryId}`, pullNumber });
}

const bigIntFields = new Set(["id", "threadId", "userId"]);

function seal(context: Context, comment: CommentEvent) {
  const kept = { ...comment, previousBody: undefined, ...(comment.action === "deleted" && { body: "" }) };
  return context.keyring.seal(JSON.stringify(kept, (_, value) => (typeof value === "bigint" ? `${value}` : value)));
}

export function unsealComment(context: Context, sealed: Uint8Array): CommentEvent {
  return JSON.parse(context.keyring.open(sealed), (field, value) => {
    if (field === "revisedAt") return new Date(value);
    return bigIntFields.has(field) && value !== null ? BigInt(value) : value;
  });
}
