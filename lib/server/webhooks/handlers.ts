import type { Probot } from "probot";
import type { Context } from "../../operations/context.ts";
import { onCheckRun } from "./check_run.ts";
import { onCheckSuite } from "./check_suite.ts";
import { onGithubAppAuthorization } from "./github_app_authorization.ts";
import { onInstallation } from "./installation.ts";
import { onInstallationRepositories } from "./installation_repositories.ts";
import { onInstallationTarget } from "./installation_target.ts";
import { onIssueComment } from "./issue_comment.ts";
import { onMergeGroup } from "./merge_group.ts";
import { onOrganization } from "./organization.ts";
import { onPullRequest } from "./pull_request.ts";
import { onPullRequestReview } from "./pull_request_review.ts";
import { onPullRequestReviewComment } from "./pull_request_review_comment.ts";
import { onPush } from "./push.ts";
import { onRepository } from "./repository.ts";

/** `member`, `membership` and `team` need no handler: storing their deliveries invalidates the cached roles. */
export function registerHandlers(app: Probot, context: Context): void {
  app.on("check_run.rerequested", (delivery) => onCheckRun(context, delivery));
  app.on("check_suite.rerequested", (delivery) => onCheckSuite(context, delivery));
  app.on("github_app_authorization.revoked", (delivery) => onGithubAppAuthorization(context, delivery));
  app.on("installation", (delivery) => onInstallation(context, delivery));
  app.on("installation_repositories", (delivery) => onInstallationRepositories(context, delivery));
  app.on("installation_target", (delivery) => onInstallationTarget(context, delivery));
  app.on("issue_comment", (delivery) => onIssueComment(context, delivery));
  app.on("merge_group.checks_requested", (delivery) => onMergeGroup(context, delivery));
  app.on("organization", (delivery) => onOrganization(context, delivery));
  app.on("pull_request", (delivery) => onPullRequest(context, delivery));
  app.on("pull_request_review", (delivery) => onPullRequestReview(context, delivery));
  app.on("pull_request_review_comment", (delivery) => onPullRequestReviewComment(context, delivery));
  app.on("push", (delivery) => onPush(context, delivery));
  app.on("repository", (delivery) => onRepository(context, delivery));
}
