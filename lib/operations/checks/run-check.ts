import { isDeepStrictEqual } from "node:util";
import { IbidError } from "../../base/errors.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { annotationsToAdd } from "../../domain/check-annotations.ts";
import { isComplete, type PullReport, passes, unreadableReport } from "../../domain/check-report.ts";
import { checkSummary, checkTitle } from "../../domain/check-summary.ts";
import { anySituation, decide } from "../../domain/policy.ts";
import type { CheckResult } from "../../github/checks.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { findRepository } from "../repositories/open-repository.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import { requestCheck } from "../repositories/request-check.ts";
import { examinePull } from "./examine-pull.ts";

/** Retry this often before reporting a failure, so that a transient error does not fail the check. */
const QUIET_ATTEMPTS = 3;

/** Checks every open pull request that has this head, and writes the commit's one check run. */
export async function runCheck(context: Context, job: JobData["check"], attempt: Attempt): Promise<void> {
  const repositoryId = BigInt(job.repositoryId);
  const numbers = await takeRequests(context, repositoryId, job.headCommit);
  const repository = numbers.length > 0 && (await findRepository(context, repositoryId));
  if (!repository || decide("facts", { ...anySituation, repository }).blocker) return;

  const reports: PullReport[] = [];
  let cause: unknown;
  for (const pull of await pullsStillAt(context, repository, job.headCommit, numbers)) {
    try {
      reports.push(await examinePull(context, repository, pull));
    } catch (error) {
      cause = error;
      reports.push(unreadableReport(pull.number));
    }
  }
  if (reports.length === 0) return;
  const complete = reports.every(isComplete);
  if (complete || attempt.last || attempt.count > QUIET_ATTEMPTS) await publish(context, repository, job, reports);
  if (!complete) throw cause ?? new IbidError("github_unavailable", "Some cited code could not be read.");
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

/** Reads the existing check run from GitHub first: an earlier attempt may have written it and lost the response. */
async function publish(context: Context, repository: Repository, job: JobData["check"], reports: PullReport[]) {
  const { headCommit, rerun } = job;
  const posted = await context.github.findCheck(repository, headCommit);
  const { annotations, leftOut } = annotationsToAdd(reports, posted?.annotations ?? []);
  const result: CheckResult = {
    conclusion: reports.every(passes) ? "success" : repository.checkConclusion,
    title: checkTitle(reports),
    summary: checkSummary(reports, leftOut),
  };
  // Skip an unchanged result, since GitHub limits an installation's writes.
  if (!rerun && annotations.length === 0 && isDeepStrictEqual(result, posted?.result)) return;
  const detailsUrl = pageUrlOf(context, repository);
  await context.github.writeCheck(repository, { ...result, id: posted?.id, headCommit, detailsUrl, annotations });
}
