import type { Attempt, JobData } from "../../db/queue.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { mayLearn } from "../learning/lesson.ts";
import { followPull } from "../pulls/follow-pull.ts";
import { findRepository } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { updateConfidence } from "./remark.ts";
import { type CommentedPlace, signalsOf } from "./signals.ts";
import { studyComment } from "./study-comment.ts";
import { unsealComment } from "./take-comment.ts";
import { withdrawRemark } from "./withdraw-remark.ts";

/** Studies a pull request's waiting comments, and weighs all of them by where it now stands. */
export async function runReview(context: Context, job: JobData["review"], attempt: Attempt): Promise<void> {
  const where = { repositoryId: BigInt(job.repositoryId), pullNumber: job.pullNumber };
  const waiting = await context.db.remark.findMany({
    where: { ...where, sealedComment: { not: null } },
    orderBy: { commentId: "asc" },
  });
  const clear = ({ kind, commentId, version }: (typeof waiting)[number]) =>
    context.db.remark.updateMany({ where: { ...where, kind, commentId, version }, data: { sealedComment: null } });
  try {
    const repository = await findRepository(context, where.repositoryId);
    const pull = repository && (await context.github.pull(repository, job.pullNumber));
    for (const remark of waiting) {
      const comment = unsealComment(context, remark.sealedComment as Uint8Array);
      if (repository && remark.state === "deleted") await withdrawRemark(context, repository, remark, comment);
      else if (repository && pull && mayLearn(repository)) await studyComment(context, { repository, pull, comment });
      await clear(remark);
    }
    if (!repository || !pull) return;
    // The pull request's latest event may have been handled before these facts were there to follow it.
    await followPull(context, (await findRepository(context, repository.id)) ?? repository, pull.number);
    await weighRemarks(context, repository, pull);
  } catch (error) {
    if (attempt.last) await Promise.all(waiting.map(clear));
    throw error;
  }
}

async function weighRemarks(context: Context, repository: Repository, pull: Pull): Promise<void> {
  const where = { repositoryId: repository.id, pullNumber: pull.number };
  for (const remark of await context.db.remark.findMany({ where: { ...where, memoryId: { not: null } } })) {
    const { kind, commentId, memoryId } = remark;
    const signals = await signalsOf(context, repository, pull, remark.place as CommentedPlace | null);
    if (signals.outcome === remark.outcome && signals.linesChanged === remark.linesChanged) continue;
    await context.db.$transaction(async (tx) => {
      await tx.remark.updateMany({ where: { ...where, kind, commentId }, data: signals });
      if (memoryId) await updateConfidence(tx, memoryId);
    });
  }
}
