import { accountOf, firstOwner } from "../model/accounts.ts";
import {
  coveredRepositories,
  installationOf,
  repositorySelection,
  wasRemovedFromInstallation,
} from "../model/coverage.ts";
import type { Installation, Repository } from "../model/state.ts";
import type { WebhookEvent } from "../webhooks.ts";
import type { World } from "../world.ts";
import { accountJson, enterpriseJson, installationJson, organizationJson } from "./accounts.ts";
import { repositoryJson, repositorySummaryJson } from "./repositories.ts";
import type { Hook } from "./schemas.ts";

interface Payloads {
  push: Hook<"webhook-push">;
  pull_request: Hook<`webhook-pull-request-${"opened" | "synchronize" | "closed" | "reopened" | "edited"}`>;
  merge_group: Hook<`webhook-merge-group-${"checks-requested" | "destroyed"}`>;
  check_run: Hook<"webhook-check-run-rerequested">;
  check_suite: Hook<"webhook-check-suite-rerequested">;
  pull_request_review: Hook<"webhook-pull-request-review-submitted">;
  pull_request_review_comment: CommentPayload<Hook<"webhook-pull-request-review-comment-created">>;
  issue_comment: CommentPayload<Hook<"webhook-issue-comment-created">>;
  member: Hook<`webhook-member-${"added" | "edited" | "removed"}`>;
  repository: Hook<`webhook-repository-${"created" | "deleted" | "renamed" | "edited" | "privatized" | "publicized" | "transferred" | "archived" | "unarchived"}`>;
  installation_repositories: Hook<`webhook-installation-repositories-${"added" | "removed"}`>;
  organization: Hook<`webhook-organization-${"member-added" | "member-removed" | "renamed"}`>;
  installation_target: Hook<"webhook-installation-target-renamed">;
}

export interface CommentChange {
  action: "created" | "edited" | "deleted";
  changes?: Hook<"webhooks_changes">;
}

type CommentPayload<Created> = Omit<Created, "action"> & CommentChange;

/** The repository and sender of an event. */
export interface RepositoryContext {
  world: World;
  repository: Repository;
  sender: string;
}

/** The account and sender of an event. */
export interface AccountContext {
  world: World;
  account: string;
  sender: string;
}

function activeInstallationOf(world: World, account: string): Installation | undefined {
  const installation = installationOf(world.state, account);
  return installation?.suspendedAt ? undefined : installation;
}

function envelope(world: World, account: string, sender: string) {
  return {
    sender: accountJson(world, sender),
    organization: organizationJson(world, account),
    enterprise: enterpriseJson(world, account),
  } satisfies Hook<"webhook-repository-created">;
}

/** One event, or none where the App is suspended or not installed. */
export function accountEvent<Name extends keyof Payloads>(
  { world, account, sender }: AccountContext,
  name: Name,
  fields: Payloads[Name],
): WebhookEvent[] {
  const installation = activeInstallationOf(world, account);
  if (!installation) return [];
  const common = {
    ...envelope(world, account, sender),
    installation: { id: installation.id, node_id: `I_${installation.id}` },
  } satisfies Hook<"webhook-repository-created">;
  return [{ name, payload: { ...common, ...fields } }];
}

/** One event, or none where the App is suspended, is not installed, or has lost the repository. */
export function repositoryEvent<Name extends keyof Payloads>(
  { world, repository, sender }: RepositoryContext,
  name: Name,
  fields: Payloads[Name],
): WebhookEvent[] {
  if (wasRemovedFromInstallation(world.state, repository)) return [];
  const context = { world, account: repository.owner, sender };
  return accountEvent(context, name, { repository: repositoryJson(world, repository), ...fields });
}

export function installationRepositoriesEvent(
  context: AccountContext,
  action: "added" | "removed",
  repositories: Repository[],
): WebhookEvent[] {
  const installation = activeInstallationOf(context.world, context.account);
  if (!installation || repositories.length === 0) return [];
  const changed = repositories.map(repositorySummaryJson);
  return accountEvent(context, "installation_repositories", {
    action,
    installation: installationJson(context.world, installation),
    repository_selection: repositorySelection(installation),
    requester: null,
    repositories_added: action === "added" ? changed : [],
    repositories_removed: action === "removed" ? changed : [],
  });
}

export function installationEvent(
  world: World,
  installation: Installation,
  action: "created" | "deleted" | "suspend" | "unsuspend" | "new_permissions_accepted",
): WebhookEvent {
  const sender = firstOwner(accountOf(world.state, installation.account));
  const fields = {
    installation: installationJson(world, installation),
    repositories: coveredRepositories(world.state, installation).map(repositorySummaryJson),
  } satisfies Hook<"webhook-installation-created">;
  return { name: "installation", payload: { action, ...envelope(world, installation.account, sender), ...fields } };
}

export function authorizationRevokedEvent(world: World, login: string): WebhookEvent {
  const payload = {
    action: "revoked",
    sender: accountJson(world, login),
  } satisfies Hook<"webhook-github-app-authorization-revoked">;
  return { name: "github_app_authorization", payload };
}
