import type { Attempt, JobData } from "../../db/queue.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { followPull } from "../facts/follow-pull.ts";
import { findRepository } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { mayLearn } from "../repositories/request-learning.ts";
import { analyzeComment } from "./analyze-comment.ts";
import { updateConfidence } from "./review-comment.ts";
import { type CommentedPlace, signalsOf } from "./signals.ts";
import { unsealComment } from "./take-comment.ts";
import { withdrawReviewComment } from "./withdraw-review-comment.ts";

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
