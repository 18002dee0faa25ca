import { errorCodeOf, isIbidError, TimedOut } from "../../base/errors.ts";
import { collectAbandonedJobs, dropRedeliveredJobs, findJob } from "../../db/job-queries.ts";
import { settleArrivals } from "../../db/missed-queries.ts";
import type { Attempt, JobName } from "../../db/queue.ts";
import { mustWait } from "../../github/failures.ts";
import type { Context } from "../context.ts";
import { loadRepository } from "../repositories/repository.ts";

/** Fewer failures are likely transient, and are not shown to the operator. */
export const SHOWN_FROM_ATTEMPT = 3;
const NEVER_ENDED = "Its last attempt never ended: the server stopped, or it ran for over an hour.";

/** Defers a rate-limited job without using up an attempt, and records a job that keeps failing. */
export async function superviseJob(context: Context, name: JobName, attempt: Attempt, run: () => Promise<unknown>) {
  try {
    await run();
  } catch (error) {
    // On its last attempt a job has deleted its stored input, so it cannot be deferred.
    const seconds = attempt.last ? undefined : waitAskedIn(error);
    if (!seconds || !(await postpone(context, name, attempt, seconds))) {
      if (attempt.last || attempt.count >= SHOWN_FROM_ATTEMPT) await recordFailure(context, name, attempt, error);
      throw error;
    }
  }
  if (attempt.count > 1) await context.db.failedJob.deleteMany({ where: { id: attempt.jobId } });
}

/** Checks the write quota first, or a backlog of jobs would spend the read quota while waiting to write. */
export async function requireRoomToWrite(context: Context, job: { repositoryId: string }): Promise<void> {
  const repository = await loadRepository(context, { id: BigInt(job.repositoryId) });
  const seconds = repository && context.github.secondsUntilWrite(repository.installationId);
  if (seconds) throw mustWait(seconds);
}

/** The error and its causes. Probot wraps its handlers' errors in an AggregateError. */
function chainOf(error: unknown): Error[] {
  if (!(error instanceof Error)) return [];
  return error instanceof AggregateError ? error.errors.flatMap(chainOf) : [error, ...chainOf(error.cause)];
}

export function waitAskedIn(error: unknown): number | undefined {
  return chainOf(error)
    .map((link) => (isIbidError(link, "github_unavailable") ? link.retryAfterSeconds : undefined))
    .find(Boolean);
}

async function postpone(context: Context, name: JobName, { jobId }: Attempt, seconds: number): Promise<boolean> {
  const job = await findJob(context.db, name, jobId);
  if (!job) return false;
  const timing = { priority: job.priority, startAfter: seconds };
  await context.db.$transaction((tx) => context.queue.add(tx, name, job.key, job.data, timing));
  context.log.debug({ job: name, ids: job.data, seconds }, "a job waits for GitHub's rate limit");
  return true;
}

async function recordFailure(context: Context, name: JobName, attempt: Attempt, error: unknown): Promise<void> {
  const { jobId: id, count: attempts, last: givenUp } = attempt;
  const failure = { attempts, givenUp, cause: causeOf(error), failedAt: context.clock.now(), retriedAt: null };
  try {
    const job = await findJob(context.db, name, id);
    if (!job) return;
    const create = { id, name, key: job.key, data: job.data, ...failure };
    await context.db.failedJob.upsert({ where: { id }, create, update: failure });
  } catch (error) {
    context.log.warn({ error, job: name }, "a job's failure could not be recorded");
  }
}

/** Only Ibid's own messages about GitHub are kept. Others may quote a memory, so only their type is recorded. */
function causeOf(error: unknown): string {
  const chain = chainOf(error);
  if (chain.some((link) => link instanceof TimedOut)) return "The repository is still being fetched.";
  const aboutGitHub = chain.findLast((link) => isIbidError(link, "github_unavailable"));
  if (aboutGitHub) return aboutGitHub.message.replace(" Try again shortly.", "");
  const code = chain.map(errorCodeOf).find((found) => typeof found === "string" && /^\w{1,40}$/.test(found));
  return `${chain[0]?.name ?? "An error"}${code ? ` (${code})` : ""}. The server's log shows where.`;
}

/** Records jobs that failed without running their handler's cleanup, and deletes entries that have been resolved. */
export async function tidyFailedJobs({ db, clock }: Context): Promise<void> {
  await db.$transaction(async (tx) => {
    const abandoned = await collectAbandonedJobs(tx, NEVER_ENDED, clock.now());
    const ids = abandoned.flatMap(({ data }) => data.deliveryId ?? []);
    // A body is kept only until its job is given up, and only a delivery that failed is taken again.
    const where = { id: { in: ids }, state: "waiting" } as const;
    if (ids.length > 0) await tx.delivery.updateMany({ where, data: { state: "failed", sealedBody: null } });
  });
  await dropRedeliveredJobs(db);
  await settleArrivals(db);
}
