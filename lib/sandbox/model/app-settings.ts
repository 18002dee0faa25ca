import { type AccessLevel, grants, manifestAccess } from "../../base/app-access.ts";
import { found, HttpError } from "../http-error.ts";
import { type Account, belongsTo, type Enterprise, HOME_ORGANIZATION_ID } from "./accounts.ts";
import type { AppSettings, Installation, Permissions, State } from "./state.ts";

/** The read permission that subscribing to an event takes. */
const EVENT_PERMISSIONS: Record<string, string> = {
  check_run: "checks",
  check_suite: "checks",
  installation_target: "metadata",
  issue_comment: "issues",
  member: "members",
  membership: "members",
  merge_group: "merge_queues",
  organization: "members",
  pull_request: "pull_requests",
  pull_request_review: "pull_requests",
  pull_request_review_comment: "pull_requests",
  push: "contents",
  repository: "metadata",
  team: "members",
};

const UNASKED_EVENTS = ["installation", "installation_repositories", "github_app_authorization"];

type Access = Pick<AppSettings, "permissions" | "events">;

/** The ready-made App is not stored, so that an old data folder gets the present manifest. */
export function appSettings(state: State): AppSettings {
  return state.app ?? { ...manifestAccess, public: true, ownerId: HOME_ORGANIZATION_ID };
}

function permitsEvent(permissions: Permissions, event: string): boolean {
  return grants(permissions[EVENT_PERMISSIONS[event] ?? ""], "read");
}

/** The App's access, or as much of it as an installation has accepted. */
export function accessOf(state: State, installation?: Installation): Access {
  const { permissions: asked, events } = appSettings(state);
  const accepted = installation?.acceptedPermissions ?? asked;
  const held = Object.entries(asked).flatMap(([name, level]): [string, AccessLevel][] =>
    accepted[name] ? [[name, grants(accepted[name], level) ? level : "read"]] : [],
  );
  const permissions = Object.fromEntries(held);
  return { permissions, events: events.filter((event) => permitsEvent(permissions, event)) };
}

export function receives({ permissions, events }: Access, event: string): boolean {
  const isOwnCheck = event.startsWith("check_") && permissions.checks === "write";
  return isOwnCheck || UNASKED_EVENTS.includes(event) || events.includes(event);
}

/** Throws for settings that GitHub would not save. */
export function validateSettings(state: State, settings: AppSettings): void {
  const unsupported = settings.events.filter((event) => !permitsEvent(settings.permissions, event));
  if (unsupported.length > 0)
    throw new HttpError(422, `Default events are not supported by permissions: ${unsupported.join(", ")}`);
  if (!settings.public) return;
  if (state.managedAccountIds?.includes(settings.ownerId))
    throw new HttpError(422, "An Enterprise Managed User cannot make a public App");
  if (state.enterprises.some(({ id }) => id === settings.ownerId))
    throw new HttpError(422, "An enterprise's App cannot be public");
}

export function appOwner(state: State): Account | Enterprise {
  const { ownerId } = appSettings(state);
  return found([...state.accounts, ...state.enterprises].find(({ id }) => id === ownerId));
}

/** A private App installs on its owner, or on the organizations of the enterprise that owns it. */
export function mayInstall(state: State, account: Account): boolean {
  const { public: isPublic, ownerId } = appSettings(state);
  return account.type !== "Bot" && (isPublic || account.id === ownerId || account.enterpriseId === ownerId);
}

/** Being a collaborator on one of the owner's repositories is not enough for a private App. */
export function mayAuthorize(state: State, login: string): boolean {
  return (
    appOwner(state).owners.includes(login) ||
    state.accounts.some((account) => mayInstall(state, account) && belongsTo(account, login))
  );
}
