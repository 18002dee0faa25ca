import type { Tx } from "../../db/database.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { parseCommentCommand } from "../../domain/comment-command.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { followPull } from "../facts/follow-pull.ts";
import { findRepository } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { mayLearn } from "../repositories/request-learning.ts";
import { analyzeComment } from "./analyze-comment.ts";
import type { CommentEvent } from "./comment.ts";
import {
  type CommentedPlace,
  findReviewComment,
  mayStateRule,
  newReviewComment,
  reviewCommentKey,
  signalsOf,
  triageOf,
  updateConfidence,
} from "./review-comment.ts";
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

function unsealComment(context: Context, sealed: Uint8Array): CommentEvent {
  return JSON.parse(context.keyring.open(sealed), (field, value) => {
    if (field === "revisedAt") return new Date(value);
    return bigIntFields.has(field) && value !== null ? BigInt(value) : value;
  });
}

/** Analyzes a pull request's waiting comments, and updates their confidence from its current state. */
export async function runReview(context: Context, job: JobData["review"], attempt: Attempt): Promise<void> {
  const where = { repositoryId: BigInt(job.repositoryId), pullNumber: job.pullNumber };
  const waiting = await context.db.reviewComment.findMany({
    where: { ...where, sealedComment: { not: null } },
    orderBy: { commentId: "asc" },
  });
  const clear = ({ kind, commentId, version }: (typeof waiting)[number]) =>
    context.db.reviewComment.updateMany({
      where: { ...where, kind, commentId, version },
      data: { sealedComment: null },
    });
  try {
    const repository = await findRepository(context, where.repositoryId);
    const pull = repository && (await context.github.pull(repository, job.pullNumber));
    for (const reviewComment of waiting) {
      const comment = unsealComment(context, reviewComment.sealedComment as Uint8Array);
      if (repository && reviewComment.state === "deleted")
        await withdrawReviewComment(context, repository, reviewComment, comment);
      else if (repository && pull && mayLearn(repository)) await analyzeComment(context, { repository, pull, comment });
      await clear(reviewComment);
    }
    if (!repository || !pull) return;
    // The pull request's latest webhook may have been handled before these facts existed.
    await followPull(context, (await findRepository(context, repository.id)) ?? repository, pull.number);
    await weighReviewComments(context, repository, pull);
  } catch (error) {
    if (attempt.last) await Promise.all(waiting.map(clear));
    throw error;
  }
}

async function weighReviewComments(context: Context, repository: Repository, pull: Pull): Promise<void> {
  const where = { repositoryId: repository.id, pullNumber: pull.number };
  const linked = await context.db.reviewComment.findMany({ where: { ...where, memoryId: { not: null } } });
  for (const reviewComment of linked) {
    const { kind, commentId, memoryId } = reviewComment;
    const signals = await signalsOf(context, repository, pull, reviewComment.place as CommentedPlace | null);
    if (signals.outcome === reviewComment.outcome && signals.linesChanged === reviewComment.linesChanged) continue;
    await context.db.$transaction(async (tx) => {
      await tx.reviewComment.updateMany({ where: { ...where, kind, commentId }, data: signals });
      if (memoryId) await updateConfidence(tx, memoryId);
    });
  }
}
