import { found, HttpError } from "../http-error.ts";
import { accountOf, BOT, ROLES, type Role } from "./accounts.ts";
import { type Caller, requireCaller } from "./callers.ts";
import { covers, wasRemovedFromInstallation } from "./coverage.ts";
import type { Repository, State } from "./state.ts";

/** The role granted to a user, not counting public read access. */
export function grantedRole(state: State, repository: Repository, login: string): Role | undefined {
  return accountOf(state, repository.owner).owners.includes(login) ? "admin" : repository.collaborators[login];
}

export function effectiveRole(state: State, repository: Repository, login: string): Role | undefined {
  return grantedRole(state, repository, login) ?? (repository.private ? undefined : "read");
}

export function atLeast(role: Role | undefined, needed: Role): boolean {
  return role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

export function isInstalledOn(caller: Caller, repository: Repository): boolean {
  if (caller.kind !== "installation" || !covers(caller.installation, repository)) return false;
  return caller.repositoryIds?.includes(repository.id) ?? true;
}

/** A repository that the caller may not read gives 404, like one that does not exist. */
export function readable(state: State, caller: Caller, candidate: Repository | undefined): Repository {
  const repository = found(candidate);
  const granted =
    caller.kind === "user" ? grantedRole(state, repository, caller.login) : isInstalledOn(caller, repository);
  // An OAuth token acts through the App, so it loses access when the App does.
  const withheld = caller.kind === "user" && caller.throughApp && wasRemovedFromInstallation(state, repository);
  return found((granted && !withheld) || !repository.private ? repository : undefined);
}

/** Returns the login of a user who has the role. The App has no role: it may only read code, comment and write checks. */
export function requireRole(state: State, caller: Caller, repository: Repository, needed: Role): string {
  const { login } = requireCaller(caller, "user");
  if (!atLeast(effectiveRole(state, repository, login), needed)) throw new HttpError(403, `Must have ${needed} access`);
  return login;
}

export function requireRoleOrApp(state: State, caller: Caller, repository: Repository, needed: Role): string {
  return isInstalledOn(caller, repository) ? BOT.login : requireRole(state, caller, repository, needed);
}

export function requireAuthorOrWriter(state: State, caller: Caller, repository: Repository, author: string): string {
  const login = requireRoleOrApp(state, caller, repository, "read");
  return login === author ? login : requireRole(state, caller, repository, "write");
}
