import { isIbidError } from "../../base/errors.ts";
import type { Backfill, Prisma } from "../../db/generated/client.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { findRepository } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { mayLearn, queueBackfill } from "../repositories/request-learning.ts";
import { analyzeComment } from "./analyze-comment.ts";
import { mayStateRule, newReviewComment, reviewCommentKey, triageOf } from "./review-comment.ts";

/** Then the job requeues itself, which lets other repositories run and checks the rate limit again. */
const STEPS_PER_JOB = 10;
/** The rest of an installation's requests are kept for permissions, replies and checks. */
const RESERVED_SHARE = 0.5;
/** Where few closed pull requests were merged, the listing ends at this many for each one that is wanted. */
const LISTED_PER_WANTED = 5;

/** Processes a few of a repository's merged pull requests, saves its progress, and queues the rest. */
export async function runBackfill(context: Context, job: JobData["backfill"], attempt: Attempt): Promise<void> {
  const where = { repositoryId: BigInt(job.repositoryId), runId: job.runId, state: "running" as const };
  const current = () => context.db.backfill.findFirst({ where });
  if (!(await current())) return;
  try {
    const repository = await findRepository(context, where.repositoryId);
    if (!repository || !mayLearn(repository)) {
      // Without its row the backfill restarts once it is allowed, and skips the comments that are done.
      await context.db.backfill.deleteMany({ where });
      return;
    }
    const waitSeconds = await takeSteps(context, repository, current).catch((error) => {
      if (isIbidError(error, "github_unavailable") && error.retryAfterSeconds) return error.retryAfterSeconds;
      throw error;
    });
    await context.db.$transaction(async (tx) => {
      const pausedUntil = waitSeconds > 0 ? new Date(context.clock.now().getTime() + waitSeconds * 1000) : null;
      if ((await tx.backfill.updateMany({ where, data: { pausedUntil } })).count === 0) return;
      const run = { ...where, ownerId: repository.ownerId };
      await queueBackfill(context, tx, run, { priority: job.priority, startAfter: waitSeconds });
    });
  } catch (error) {
    if (attempt.last) await context.db.backfill.updateMany({ where, data: { state: "failed" } });
    throw error;
  }
}

/** Returns the seconds to wait before the next job. */
async function takeSteps(context: Context, repository: Repository, current: () => Promise<Backfill | null>) {
  const budget = await context.github.rateLimit(repository);
  if (budget && budget.remaining < budget.limit * RESERVED_SHARE) return budget.resetInSeconds;
  for (let step = 0; step < STEPS_PER_JOB; step++) {
    const run = await current();
    if (!run) break;
    const data = await (run.nextPage === null ? readNext : listNext)(context, repository, run);
    const { repositoryId, runId, done, nextPage } = run;
    await context.db.backfill.updateMany({
      where: { repositoryId, runId, done, nextPage },
      data: { ...data, pausedUntil: null },
    });
  }
  return 0;
}

type Step = Prisma.BackfillUpdateManyMutationInput;

async function listNext(context: Context, repository: Repository, run: Backfill): Promise<Step> {
  const page = run.nextPage as number;
  const { merged, listed, isLast } = await context.github.closedPulls(repository, page);
  // The order shifts as pull requests are updated, so one may be on two pages.
  const pullNumbers = [...new Set([...run.pullNumbers, ...merged])].slice(0, run.wanted);
  if (!isLast && pullNumbers.length < run.wanted && listed < run.wanted * LISTED_PER_WANTED) {
    return { pullNumbers, nextPage: page + 1 };
  }
  return { pullNumbers, nextPage: null, state: pullNumbers.length === 0 ? "done" : undefined };
}

async function readNext(context: Context, repository: Repository, run: Backfill): Promise<Step> {
  const pull = await context.github.pull(repository, run.pullNumbers[run.done] as number);
  const suggested = pull ? await analyzePull(context, repository, pull) : 0;
  const done = run.done + 1;
  return { done, suggested: { increment: suggested }, state: done >= run.pullNumbers.length ? "done" : undefined };
}

/** Fetches a pull request's review comments, and analyzes the unprocessed ones. Returns the number of suggestions. */
async function analyzePull(context: Context, repository: Repository, pull: Pull): Promise<number> {
  const known = await context.db.reviewComment.findMany({
    where: { repositoryId: repository.id, pullNumber: pull.number },
  });
  // A comment whose encrypted body is still stored has its own job, with text that is at least as new.
  const settled = known.filter(
    ({ state, sealedComment }) => sealedComment || state === "taught" || state === "deleted",
  );
  let suggested = 0;
  for (const written of await context.github.reviewTexts(repository, pull.number)) {
    const comment = { ...written, action: "created", previousBody: undefined, sender: written.author } as const;
    if (settled.some(({ kind, commentId }) => kind === comment.kind && commentId === comment.id)) continue;
    if (!(await mayStateRule(context, repository, await triageOf(comment)))) continue;
    await context.db.reviewComment.createMany({
      data: newReviewComment(reviewCommentKey(repository, comment), comment),
      skipDuplicates: true,
    });
    if (await analyzeComment(context, { repository, pull, comment })) suggested++;
  }
  return suggested;
}
