import type { Probot } from "probot";
import { linkEnterprise } from "../../operations/accounts/link-enterprise.ts";
import { revokeAuthorization } from "../../operations/accounts/sign-in.ts";
import { bearsOnCommand, handleComment } from "../../operations/commands/handle-comment.ts";
import type { Context } from "../../operations/context.ts";
import { followPull } from "../../operations/facts/follow-pull.ts";
import { followPush } from "../../operations/facts/follow-push.ts";
import type { CommentEvent } from "../../operations/learning/comment.ts";
import { requestWeighing, takeComment } from "../../operations/learning/take-comment.ts";
import { findRepository } from "../../operations/repositories/open-repository.ts";
import type { Repository } from "../../operations/repositories/repository.ts";
import { recheckRepository, requestCheck, requestRerun } from "../../operations/repositories/request-check.ts";
import { requestReading } from "../../operations/repositories/request-learning.ts";
import { syncInstallation } from "../../operations/repositories/sync-installation.ts";
import { syncRepository } from "../../operations/repositories/sync-repository.ts";
import { firstSentAt, happenedBy } from "../../operations/system/first-sent-at.ts";
import { fromIssueComment, fromReview, fromReviewComment } from "./comment-events.ts";
import { enterpriseOf } from "./events.ts";

interface Scoped {
  installation?: { id: number } | null;
  repository: { id: number };
}

/** Every handler can run twice, and in any order. Events about members need none: acknowledging them drops cached roles. */
export function registerHandlers(app: Probot, context: Context): void {
  const sync = async ({ installation, repository }: Scoped) =>
    installation ? syncRepository(context, BigInt(installation.id), BigInt(repository.id)) : null;

  async function inRepository(payload: Scoped, work: (repository: Repository) => Promise<void>): Promise<void> {
    const repository = (await findRepository(context, BigInt(payload.repository.id))) ?? (await sync(payload));
    if (repository) await work(repository);
  }

  /** Asked only of a webhook that comes late, when the deletion's own event may be lost or still to come. */
  async function wasDeletedSince(deliveryId: string, repository: Repository, { action, kind, id }: CommentEvent) {
    if (action === "deleted" || kind === "review" || !(await firstSentAt(context, deliveryId))) return false;
    return !(await context.github.hasComment(repository, kind, id));
  }

  async function onComment(deliveryId: string, payload: Scoped, comment: CommentEvent | null): Promise<void> {
    if (!comment || (comment.kind === "issue_comment" && !bearsOnCommand(comment))) return;
    await inRepository(payload, async (repository) => {
      if (await wasDeletedSince(deliveryId, repository, comment)) return;
      if (comment.kind !== "issue_comment") await takeComment(context, repository, comment);
      if (bearsOnCommand(comment)) await handleComment(context, repository, comment);
    });
  }

  /** The facts taught on a pull request move first. If its code cannot be fetched, the check must still say so. */
  const onPull = (payload: Scoped, { number, head }: { number: number; head: { sha: string } }) =>
    inRepository(payload, async (repository) => {
      await followPull(context, repository, number).finally(() =>
        requestCheck(context, repository.id, number, head.sha),
      );
      await requestWeighing(context, repository.id, number);
    });

  const onRerun = (payload: Scoped, check: { head_sha: string }) =>
    inRepository(payload, ({ id }) => requestRerun(context, id, check.head_sha));

  app.on("push", ({ payload }) =>
    inRepository(payload, async (repository) => {
      await followPush(context, repository, payload);
      if (payload.ref === `refs/heads/${repository.defaultBranch}`) await requestReading(context, repository.id);
    }),
  );

  app.on(
    ["pull_request.opened", "pull_request.synchronize", "pull_request.reopened", "pull_request.closed"],
    ({ payload }) => onPull(payload, payload.pull_request),
  );
  app.on("pull_request.edited", async ({ payload }) => {
    if (payload.changes?.base) await onPull(payload, payload.pull_request);
  });
  app.on("check_run.rerequested", ({ payload }) => onRerun(payload, payload.check_run));
  app.on("check_suite.rerequested", ({ payload }) => onRerun(payload, payload.check_suite));

  app.on("pull_request_review_comment", ({ id, payload }) => onComment(id, payload, fromReviewComment(payload)));
  app.on("pull_request_review", ({ id, payload }) => onComment(id, payload, fromReview(payload)));
  app.on("issue_comment", ({ id, payload }) => onComment(id, payload, fromIssueComment(payload)));

  app.on("repository", async ({ payload }) => {
    const repository = await sync(payload);
    // Its checks are now public too, and may quote facts that are not.
    if (repository && payload.action === "publicized") await recheckRepository(context, repository.id);
  });

  app.on(
    [
      "installation",
      "installation_repositories",
      "installation_target",
      "organization.renamed",
      "organization.deleted",
    ],
    async ({ id, payload }) => {
      if (!payload.installation) return;
      const installationId = BigInt(payload.installation.id);
      const enterprise = enterpriseOf(payload);
      await syncInstallation(context, installationId);
      // A new organization had no row yet when its event was acknowledged. Of late events, only its first counts.
      if (enterprise && (payload.action === "created" || !(await firstSentAt(context, id))))
        await linkEnterprise(context, installationId, enterprise, true);
    },
  );

  app.on("github_app_authorization.revoked", async ({ id, payload }) =>
    revokeAuthorization(
      context,
      { userId: BigInt(payload.sender.id), login: payload.sender.login },
      await happenedBy(context, id),
    ),
  );
}
