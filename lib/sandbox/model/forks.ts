import { git } from "../git/run-git.ts";
import { HttpError } from "../http-error.ts";
import type { RepositoryContext } from "../shapes/events.ts";
import { createRepository } from "./repositories.ts";
import type { Repository, State } from "./state.ts";

export function forkOf(state: State, parent: Repository, owner: string): Repository | undefined {
  return state.repositories.find((repository) => repository.parentId === parent.id && repository.owner === owner);
}

/** Copies branches and tags, and nothing else. An account has one fork of a repository: asking again gives that one. */
export async function forkRepository(
  { world, repository, sender }: RepositoryContext,
  owner: string,
  name = repository.name,
) {
  if (owner === repository.owner) throw new HttpError(422, "A repository cannot be forked into its own account");
  const existing = forkOf(world.state, repository, owner);
  if (existing) return existing;
  const { id: parentId, description, defaultBranch } = repository;
  const fork = await createRepository(world, sender, {
    owner,
    name,
    description,
    parentId,
    private: repository.private,
  });
  await world.exclusively(fork, async () => {
    const refspecs = ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"];
    await git(world.gitDir(fork), ["fetch", "--quiet", world.gitDir(repository), ...refspecs]);
    await git(world.gitDir(fork), ["symbolic-ref", "HEAD", `refs/heads/${defaultBranch}`]);
  });
  fork.defaultBranch = defaultBranch;
  world.save();
  return fork;
}
