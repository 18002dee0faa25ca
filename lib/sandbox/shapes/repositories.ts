import { atLeast } from "../model/access.ts";
import type { Role } from "../model/accounts.ts";
import type { Repository } from "../model/state.ts";
import type { World } from "../world.ts";
import { accountJson } from "./accounts.ts";
import type { Rest } from "./schemas.ts";

export function fullName({ owner, name }: Repository): string {
  return `${owner}/${name}`;
}

export function repositoryUrls(world: World, repository: Repository) {
  return { api: `${world.apiUrl}/repos/${fullName(repository)}`, web: `${world.url}/${fullName(repository)}` };
}

export function permissionsJson(role: Role | undefined) {
  return {
    admin: atLeast(role, "admin"),
    maintain: atLeast(role, "maintain"),
    push: atLeast(role, "write"),
    triage: atLeast(role, "triage"),
    pull: atLeast(role, "read"),
  } satisfies Rest<"repository">["permissions"];
}

/** The fields of a repository that installation events include. */
export function repositorySummaryJson(repository: Repository) {
  const { id, name } = repository;
  return {
    id,
    name,
    node_id: `R_${id}`,
    full_name: fullName(repository),
    private: repository.private,
  } satisfies Rest<"repository">;
}

export function repositoryJson(world: World, repository: Repository) {
  const { api, web } = repositoryUrls(world, repository);
  return {
    ...repositorySummaryJson(repository),
    owner: accountJson(world, repository.owner),
    description: repository.description,
    visibility: repository.private ? "private" : "public",
    default_branch: repository.defaultBranch,
    fork: repository.parentId !== undefined,
    archived: repository.archived ?? false,
    disabled: false,
    url: api,
    html_url: web,
    clone_url: `${web}.git`,
    created_at: repository.createdAt,
    updated_at: repository.pushedAt,
    pushed_at: repository.pushedAt,
  } as const satisfies Rest<"repository">;
}
