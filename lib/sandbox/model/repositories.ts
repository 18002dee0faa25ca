import { rm } from "node:fs/promises";
import { branchHead } from "../git/read.ts";
import { git, initBare } from "../git/run-git.ts";
import { HttpError } from "../http-error.ts";
import { accountJson, organizationJson } from "../shapes/accounts.ts";
import {
  type AccountContext,
  installationRepositoriesEvent,
  type RepositoryContext,
  repositoryEvent,
} from "../shapes/events.ts";
import type { WebhookEvent } from "../webhooks.ts";
import type { World } from "../world.ts";
import { type Account, accountOf } from "./accounts.ts";
import { forgetRemoval, wasRemovedFromInstallation } from "./coverage.ts";
import { followFork } from "./move-refs.ts";
import { publish } from "./publish.ts";
import { type Repository, type State, timestamp } from "./state.ts";

export const LONGEST_NAME = 100;

/** GitHub does not refuse other characters in a name: it replaces them. */
export function normalizeName(name: string): string {
  return name.replace(/[^\w.-]+/g, "-").replace(/(\.git)+$/i, "");
}

export function findByCurrentName(state: State, owner: string, name: string): Repository | undefined {
  return state.repositories.find(
    (repository) => repository.owner === owner.toLowerCase() && repository.name.toLowerCase() === name.toLowerCase(),
  );
}

export function addressOf({ owner, name }: Pick<Repository, "owner" | "name">): string {
  return `${owner}/${name}`.toLowerCase();
}

export function findRepository(state: State, owner: string, name: string): Repository | undefined {
  const address = addressOf({ owner, name });
  return (
    findByCurrentName(state, owner, name) ?? state.repositories.find(({ formerNames }) => formerNames.includes(address))
  );
}

export function endRedirects(state: State, addresses: Set<string>): void {
  for (const repository of state.repositories) {
    repository.formerNames = repository.formerNames.filter((address) => !addresses.has(address));
  }
}

/** Checks that the names are free, and ends any redirects from them. One pass, since there may be thousands. */
function claimNames(state: State, owner: string, wanted: string[], claimant?: Repository): string[] {
  const taken = new Set(state.repositories.filter((other) => other !== claimant).map(addressOf));
  const names = wanted.map(normalizeName);
  for (const name of names) {
    if (/^\.{0,2}$/.test(name) || name.length > LONGEST_NAME)
      throw new HttpError(422, "name is not a valid repository name");
    if (taken.has(addressOf({ owner, name }))) throw new HttpError(422, "name already exists on this account");
    taken.add(addressOf({ owner, name }));
  }
  endRedirects(state, new Set(names.map((name) => addressOf({ owner, name }))));
  return names;
}

function claimName(state: State, owner: string, wanted: string, claimant?: Repository): string {
  return claimNames(state, owner, [wanted], claimant)[0] ?? wanted;
}

type RepositoryFields = Pick<Repository, "owner" | "name" | "private" | "description" | "imported" | "parentId">;

function newRepository(state: State, fields: RepositoryFields & Pick<Repository, "id" | "lacksGitDir">): Repository {
  return {
    ...fields,
    formerNames: [],
    defaultBranch: "main",
    collaborators: { ...accountOf(state, fields.owner).members },
    createdAt: timestamp(),
    pushedAt: timestamp(),
    pulls: [],
    reviews: [],
    reviewComments: [],
    issueComments: [],
    checkRuns: [],
  };
}

/** Adds all or none. It creates no git directories and sends one event, so that thousands can be added quickly. */
export async function addEmptyRepositories(context: AccountContext, names: string[]): Promise<void> {
  const { world, account: owner } = context;
  const shared = { owner, private: true, description: null, lacksGitDir: true };
  const added = claimNames(world.state, owner, names).map((name) =>
    newRepository(world.state, { ...shared, id: world.nextId(), name }),
  );
  world.state.repositories = world.state.repositories.concat(added);
  await publish(world, installationRepositoriesEvent(context, "added", added));
}

export async function createRepository(world: World, sender: string, fields: RepositoryFields): Promise<Repository> {
  const id = world.nextId();
  const gitDir = world.gitDir({ id });
  await initBare(gitDir);
  let name: string;
  try {
    name = claimName(world.state, fields.owner, fields.name);
  } catch (error) {
    await rm(gitDir, { recursive: true });
    throw error;
  }
  const repository = newRepository(world.state, { ...fields, id, name });
  world.state.repositories.push(repository);
  const context = { world, repository, sender };
  await publish(world, [
    ...repositoryEvent(context, "repository", { action: "created" }),
    ...installationRepositoriesEvent({ world, account: repository.owner, sender }, "added", [repository]),
  ]);
  return repository;
}

export async function editRepository(
  context: RepositoryContext,
  edits: { name?: string; default_branch?: string; private?: boolean; archived?: boolean },
): Promise<void> {
  const { world, repository } = context;
  const gitDir = world.gitDir(repository);
  const { name: oldName, defaultBranch: oldBranch } = repository;
  const { default_branch: branch = oldBranch, private: isPrivate = repository.private } = edits;
  if (branch !== oldBranch && !(await branchHead(gitDir, branch))) {
    throw new HttpError(422, `The branch ${branch} was not found`);
  }
  const events: WebhookEvent[] = [];
  repository.name = claimName(world.state, repository.owner, edits.name ?? oldName, repository);
  if (repository.name !== oldName) {
    repository.formerNames.push(addressOf({ owner: repository.owner, name: oldName }));
    const changes = { repository: { name: { from: oldName } } };
    events.push(...repositoryEvent(context, "repository", { action: "renamed", changes }));
  }
  if (branch !== oldBranch) {
    await git(gitDir, ["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
    repository.defaultBranch = branch;
    const changes = { default_branch: { from: oldBranch } };
    events.push(...repositoryEvent(context, "repository", { action: "edited", changes }));
  }
  if (isPrivate !== repository.private) {
    repository.private = isPrivate;
    events.push(...repositoryEvent(context, "repository", { action: isPrivate ? "privatized" : "publicized" }));
  }
  if (edits.archived === !repository.archived) {
    repository.archived = edits.archived;
    events.push(...repositoryEvent(context, "repository", { action: edits.archived ? "archived" : "unarchived" }));
  }
  await publish(world, events);
}

export async function deleteRepository(context: RepositoryContext): Promise<void> {
  const { world, repository, sender } = context;
  const lost = wasRemovedFromInstallation(world.state, repository) ? [] : [repository];
  const events = [
    ...repositoryEvent(context, "repository", { action: "deleted" }),
    ...installationRepositoriesEvent({ world, account: repository.owner, sender }, "removed", lost),
  ];
  forgetRemoval(world.state, repository);
  world.state.repositories = world.state.repositories.filter((other) => other !== repository);
  await publish(world, events);
  await followFork(context);
  await world.exclusively(repository, () => rm(world.gitDir(repository), { recursive: true, force: true }));
}

export function forkOf(state: State, parent: Repository, owner: string): Repository | undefined {
  return state.repositories.find((repository) => repository.parentId === parent.id && repository.owner === owner);
}

/** Copies branches and tags, and nothing else. An account has one fork of a repository: asking again gives that one. */
export async function forkRepository(context: RepositoryContext, owner: string, name = context.repository.name) {
  const { world, repository, sender } = context;
  if (owner === repository.owner) throw new HttpError(422, "A repository cannot be forked into its own account");
  const existing = forkOf(world.state, repository, owner);
  if (existing) return existing;
  const { id: parentId, description, defaultBranch, private: isPrivate } = repository;
  const fork = await createRepository(world, sender, { owner, name, description, parentId, private: isPrivate });
  await world.exclusively(fork, async () => {
    const refspecs = ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"];
    await git(world.gitDir(fork), ["fetch", "--quiet", world.gitDir(repository), ...refspecs]);
    await git(world.gitDir(fork), ["symbolic-ref", "HEAD", `refs/heads/${defaultBranch}`]);
  });
  fork.defaultBranch = defaultBranch;
  world.save();
  return fork;
}

/** Takes effect at once, where GitHub would wait for a user to accept. The former owner's installation gets no event. */
export async function transferRepository(context: RepositoryContext, newOwner: Account, newName?: string) {
  const { world, repository } = context;
  if (newOwner.login === repository.owner) throw new HttpError(422, "The repository already belongs to this account");
  const name = claimName(world.state, newOwner.login, newName ?? repository.name);
  const organization = organizationJson(world, repository.owner);
  const from = organization ? { organization } : { user: accountJson(world, repository.owner) };
  forgetRemoval(world.state, repository);
  repository.formerNames.push(addressOf(repository));
  repository.owner = newOwner.login;
  repository.name = name;
  repository.collaborators = { ...newOwner.members };
  for (const { fork } of world.state.repositories.flatMap(({ pulls }) => pulls)) {
    if (fork?.id === repository.id) fork.owner = newOwner.login;
  }
  await publish(world, repositoryEvent(context, "repository", { action: "transferred", changes: { owner: { from } } }));
}
