import { atLeast } from "../model/access.ts";
import type { Role } from "../model/accounts.ts";
import type { Repository } from "../model/state.ts";
import type { World } from "../world.ts";
import { accountJson } from "./accounts.ts";
import { linksUnder } from "./links.ts";
import type { Rest } from "./schemas.ts";

const REPOSITORY_PATHS = {
  archive: "{archive_format}{/ref}",
  assignees: "assignees{/user}",
  blobs: "git/blobs{/sha}",
  branches: "branches{/branch}",
  collaborators: "collaborators{/collaborator}",
  comments: "comments{/number}",
  commits: "commits{/sha}",
  compare: "compare/{base}...{head}",
  contents: "contents/{+path}",
  contributors: "contributors",
  deployments: "deployments",
  downloads: "downloads",
  events: "events",
  forks: "forks",
  git_commits: "git/commits{/sha}",
  git_refs: "git/refs{/sha}",
  git_tags: "git/tags{/sha}",
  hooks: "hooks",
  issue_comment: "issues/comments{/number}",
  issue_events: "issues/events{/number}",
  issues: "issues{/number}",
  keys: "keys{/key_id}",
  labels: "labels{/name}",
  languages: "languages",
  merges: "merges",
  milestones: "milestones{/number}",
  notifications: "notifications{?since,all,participating}",
  pulls: "pulls{/number}",
  releases: "releases{/id}",
  stargazers: "stargazers",
  statuses: "statuses/{sha}",
  subscribers: "subscribers",
  subscription: "subscription",
  tags: "tags",
  teams: "teams",
  trees: "git/trees{/sha}",
};

/** Fields that GitHub always sends, for things that the sandbox does not model. */
const UNMODELLED = {
  forks: 0,
  forks_count: 0,
  has_discussions: false,
  has_downloads: false,
  has_issues: true,
  has_pages: false,
  has_projects: false,
  has_wiki: false,
  homepage: null,
  language: null,
  license: null,
  mirror_url: null,
  open_issues: 0,
  open_issues_count: 0,
  size: 0,
  stargazers_count: 0,
  topics: [],
  watchers: 0,
  watchers_count: 0,
} satisfies Rest<"repository">;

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
    ...UNMODELLED,
    ...linksUnder(api, REPOSITORY_PATHS),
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
    git_url: `${web.replace("http:", "git:")}.git`,
    ssh_url: `git@localhost:${fullName(repository)}.git`,
    svn_url: web,
    created_at: repository.createdAt,
    updated_at: repository.pushedAt,
    pushed_at: repository.pushedAt,
  } as const satisfies Rest<"repository">;
}
