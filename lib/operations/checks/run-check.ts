import { isDeepStrictEqual } from "node:util";
import { IbidError } from "../../base/errors.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { type Annotation, annotationsToAdd, type PostedAnnotation } from "../../domain/check-annotations.ts";
import { isComplete, type PullReport, passes, unreadableReport } from "../../domain/check-report.ts";
import { checkSummary, checkTitle } from "../../domain/check-summary.ts";
import { anySituation, decide } from "../../domain/policy.ts";
import type { CheckResult } from "../../github/checks.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { findRepository } from "../repositories/open-repository.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import { type MergeGroup, requestCheck } from "../repositories/request-check.ts";
import { examinePull, type PullCommits } from "./examine-pull.ts";

/** Retry this often before reporting a failure, so that a transient error does not fail the check. */
const QUIET_ATTEMPTS = 3;

/** Checks a merge group, or every open pull request that has this head, and writes the commit's one check run. */
export async function runCheck(context: Context, job: JobData["check"], attempt: Attempt): Promise<void> {
  const { headCommit, group } = job;
  const repositoryId = BigInt(job.repositoryId);
  const numbers = group ? [] : await takeRequests(context, repositoryId, headCommit);
  const repository = (group || numbers.length > 0) && (await findRepository(context, repositoryId));
  if (!repository) return;
  const pulls = group ? queuedPulls(group, headCommit) : await pullsStillAt(context, repository, headCommit, numbers);
  if (!group && pulls.length === 0) return;
  // A required check that never reports blocks the merge, and a skipped one does not.
  if (decide("facts", { ...anySituation, repository }).blocker)
    return publish(context, repository, job, skipped("Facts are turned off for this repository"));
  if (pulls.length === 0) return publish(context, repository, job, skipped("The queue's branch names no pull request"));

  const reports: PullReport[] = [];
  let cause: unknown;
  for (const pull of pulls) {
    try {
      reports.push(await examinePull(context, repository, pull));
    } catch (error) {
      cause = error;
      reports.push(unreadableReport(pull.number));
    }
  }
  const complete = reports.every(isComplete);
  if (complete || attempt.last || attempt.count > QUIET_ATTEMPTS) {
    await publish(context, repository, job, outcomeOf(repository, reports));
    await countWarnings(context, repositoryId, reports);
  }
  if (complete) return;
  // A group that has left the queue has lost its branch. One that is seconds old may not show it yet.
  if (group && attempt.count > 1 && (await context.github.branchHead(repository, group.branch)) !== headCommit) return;
  throw cause ?? new IbidError("github_unavailable", "Some cited code could not be read.");
}

/** A group adds one pull request to those ahead of it. Only its branch, `gh-readonly-queue/BASE/pr-N-SHA`, says which. */
function queuedPulls({ branch, baseCommit }: MergeGroup, headCommit: string): PullCommits[] {
  const number = /\/pr-(\d{1,9})-\w+$/.exec(branch)?.[1];
  return number ? [{ number: Number(number), headCommit, baseCommit }] : [];
}

/** A pull request counts once, however often it is checked. */
async function countWarnings({ db, usage }: Context, repositoryId: bigint, reports: PullReport[]): Promise<void> {
  for (const { pullNumber } of reports.filter(({ stale }) => stale.length > 0)) {
    const where = { repositoryId, pullNumber, warned: false };
    const { count } = await db.pullCheck.updateMany({ where, data: { warned: true } });
    if (count > 0) usage.add(repositoryId, "warnedPulls");
  }
}

/** Resets the request counters. After this, a change to a fact queues another job. */
async function takeRequests(context: Context, repositoryId: bigint, headCommit: string): Promise<number[]> {
  const where = { repositoryId, headCommit };
  const rows = await context.db.pullCheck.findMany({
    where,
    select: { pullNumber: true },
    orderBy: { pullNumber: "asc" },
  });
  // One row at a time, to avoid a deadlock.
  for (const row of rows) await context.db.pullCheck.updateMany({ where: { ...where, ...row }, data: { requests: 0 } });
  return rows.map(({ pullNumber }) => pullNumber);
}

/** Deletes the rows of closed pull requests, and requeues those whose head has moved. */
async function pullsStillAt(context: Context, repository: Repository, headCommit: string, numbers: number[]) {
  const pulls: Pull[] = [];
  for (const pullNumber of numbers) {
    const pull = await context.github.pull(repository, pullNumber);
    if (!pull?.open) {
      // A request since this job began may be for a reopened pull request, so its row stays.
      const where = { repositoryId: repository.id, pullNumber, headCommit, requests: 0 };
      await context.db.pullCheck.deleteMany({ where });
    } else if (pull.headCommit === headCommit) pulls.push(pull);
    else await requestCheck(context, repository.id, pullNumber, pull.headCommit);
  }
  return pulls;
}

/** What to write, given the annotations that the run has. */
type Outcome = (posted: PostedAnnotation[]) => { result: CheckResult; annotations: Annotation[] };

function skipped(title: string): Outcome {
  return () => ({ result: { conclusion: "skipped", title, summary: "No fact was checked." }, annotations: [] });
}

function outcomeOf(repository: Repository, reports: PullReport[]): Outcome {
  return (posted) => {
    const { annotations, leftOut } = annotationsToAdd(reports, posted);
    const conclusion = reports.every(passes) ? "success" : repository.checkConclusion;
    return { result: { conclusion, title: checkTitle(reports), summary: checkSummary(reports, leftOut) }, annotations };
  };
}

/** Reads the existing check run from GitHub first: an earlier attempt may have written it and lost the response. */
async function publish(context: Context, repository: Repository, job: JobData["check"], outcome: Outcome) {
  const { headCommit, rerun } = job;
  const posted = await context.github.findCheck(repository, headCommit);
  const { result, annotations } = outcome(posted?.annotations ?? []);
  // Skip an unchanged result, since GitHub limits an installation's writes.
  if (!rerun && annotations.length === 0 && isDeepStrictEqual(result, posted?.result)) return;
  const detailsUrl = pageUrlOf(context, repository);
  await context.github.writeCheck(repository, { ...result, id: posted?.id, headCommit, detailsUrl, annotations });
}
