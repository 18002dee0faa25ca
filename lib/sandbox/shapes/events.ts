import type { Installation, Repository } from "../model/state.ts";
import type { WebhookEvent } from "../webhooks.ts";
import type { World } from "../world.ts";
import { accountJson, enterpriseJson, installationJson, organizationJson } from "./accounts.ts";
import { repositoryJson, repositorySummaryJson } from "./repositories.ts";
import type { Hook } from "./sketch.ts";

interface Payloads {
  push: Hook<"webhook-push">;
  pull_request: Hook<`webhook-pull-request-${"opened" | "synchronize" | "closed" | "reopened" | "edited"}`>;
  check_run: Hook<"webhook-check-run-rerequested">;
  check_suite: Hook<"webhook-check-suite-rerequested">;
  pull_request_review: Hook<"webhook-pull-request-review-submitted">;
  pull_request_review_comment: CommentPayload<Hook<"webhook-pull-request-review-comment-created">>;
  issue_comment: CommentPayload<Hook<"webhook-issue-comment-created">>;
  member: Hook<`webhook-member-${"added" | "edited" | "removed"}`>;
  repository: Hook<`webhook-repository-${"created" | "deleted" | "renamed" | "edited" | "privatized" | "publicized"}`>;
}

export interface CommentChange {
  action: "created" | "edited" | "deleted";
  changes?: Hook<"webhooks_changes">;
}

type CommentPayload<Created> = Omit<Created, "action"> & CommentChange;

/** Who did something, and where. */
export interface Scene {
  world: World;
  repository: Repository;
  sender: string;
}

export function installationOf(world: World, account: string): Installation | undefined {
  return world.state.installations.find((installation) => installation.account === account);
}

function activeInstallationOf(world: World, account: string): Installation | undefined {
  const installation = installationOf(world, account);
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
export function repositoryEvent<Name extends keyof Payloads>(
  { world, repository, sender }: Scene,
  name: Name,
  fields: Payloads[Name],
): WebhookEvent[] {
  const installation = activeInstallationOf(world, repository.owner);
  if (!installation) return [];
  const common = {
    ...envelope(world, repository.owner, sender),
    installation: { id: installation.id, node_id: `I_${installation.id}` },
    repository: repositoryJson(world, repository),
  } satisfies Hook<"webhook-repository-created">;
  return [{ name, payload: { ...common, ...fields } }];
}

export function installationRepositoriesEvent(scene: Scene, action: "added" | "removed"): WebhookEvent[] {
  const { world, repository, sender } = scene;
  const installation = activeInstallationOf(world, repository.owner);
  if (!installation) return [];
  const changed = [repositorySummaryJson(repository)];
  const fields = {
    installation: installationJson(world, installation),
    repository_selection: "all",
    repositories_added: action === "added" ? changed : [],
    repositories_removed: action === "removed" ? changed : [],
  } satisfies Hook<"webhook-installation-repositories-added">;
  return [
    { name: "installation_repositories", payload: { action, ...envelope(world, repository.owner, sender), ...fields } },
  ];
}

export function installationEvent(
  world: World,
  installation: Installation,
  action: "created" | "deleted" | "suspend" | "unsuspend",
  sender: string,
): WebhookEvent {
  const fields = {
    installation: installationJson(world, installation),
    repositories: world.state.repositories
      .filter(({ owner }) => owner === installation.account)
      .map(repositorySummaryJson),
  } satisfies Hook<"webhook-installation-created">;
  return { name: "installation", payload: { action, ...envelope(world, installation.account, sender), ...fields } };
}
