import { readCommits } from "../git/read.ts";
import { found } from "../http-error.ts";
import type { CheckRun, Repository } from "../model/state.ts";
import type { World } from "../world.ts";
import { appJson } from "./accounts.ts";
import { repositoryUrls } from "./repositories.ts";
import type { Hook, Rest } from "./schemas.ts";

/** A commit's runs form one suite, which reuses the first run's id. */
function firstRunOf(repository: Repository, run: CheckRun): CheckRun {
  return repository.checkRuns.find(({ headSha }) => headSha === run.headSha) ?? run;
}

export function checkRunJson(world: World, repository: Repository, run: CheckRun) {
  const { api, web } = repositoryUrls(world, repository);
  const url = `${api}/check-runs/${run.id}`;
  const repo = { id: repository.id, name: repository.name, url: api };
  const pulls = repository.pulls.filter(({ head, fork, closedAt }) => !closedAt && !fork && head.sha === run.headSha);
  return {
    id: run.id,
    node_id: `CR_${run.id}`,
    name: run.name,
    head_sha: run.headSha,
    // Only GitHub Actions can set these two, and the webhooks' schema lacks them.
    status: run.status as Exclude<CheckRun["status"], "requested" | "waiting">,
    conclusion: run.conclusion,
    url,
    html_url: `${web}/commit/${run.headSha}`,
    details_url: run.detailsUrl ?? appJson(world).external_url,
    external_id: run.externalId ?? "",
    started_at: run.startedAt,
    completed_at: run.completedAt,
    output: { ...run.output, annotations_count: run.annotations.length, annotations_url: `${url}/annotations` },
    app: appJson(world),
    check_suite: { id: firstRunOf(repository, run).id },
    pull_requests: pulls.map(({ id, number, head, base }) => ({
      id,
      number,
      url: `${api}/pulls/${number}`,
      head: { ...head, repo },
      base: { ...base, repo },
    })),
  } satisfies Rest<"check-run">;
}

export function annotationsJson(world: World, repository: Repository, run: CheckRun) {
  return run.annotations.map((annotation) => ({
    blob_href: `${repositoryUrls(world, repository).web}/blob/${run.headSha}/${annotation.path}`,
    start_column: null,
    end_column: null,
    title: null,
    raw_details: null,
    ...annotation,
  })) satisfies Rest<"check-annotation">[];
}

/** The suite of a run, as it is once someone has asked for it again. */
export async function checkSuiteJson(world: World, repository: Repository, run: CheckRun) {
  const { id, startedAt } = firstRunOf(repository, run);
  const { head_sha, pull_requests, app } = checkRunJson(world, repository, run);
  const { tree, message, date, author, committer } = found(
    (await readCommits(world.gitDir(repository), [head_sha], 1))[0],
  );
  const url = `${repositoryUrls(world, repository).api}/check-suites/${id}`;
  const names = repository.checkRuns.filter(({ headSha }) => headSha === head_sha).map(({ name }) => name);
  return {
    id,
    node_id: `CS_${id}`,
    url,
    check_runs_url: `${url}/check-runs`,
    status: "queued",
    conclusion: null,
    head_sha,
    head_branch: pull_requests[0]?.head.ref ?? null,
    head_commit: { id: head_sha, tree_id: tree, message, timestamp: date, author, committer },
    before: null,
    after: head_sha,
    pull_requests,
    // The schema's list of events is out of date.
    app: app as Omit<typeof app, "events">,
    latest_check_runs_count: new Set(names).size,
    created_at: startedAt,
    updated_at: run.completedAt ?? run.startedAt,
  } satisfies Hook<"webhook-check-suite-rerequested">["check_suite"];
}
