import type { Installation, Repository, State } from "./state.ts";

export function installationOf(state: State, account: string): Installation | undefined {
  return state.installations.find((installation) => installation.account === account);
}

export function covers(installation: Installation, repository: Repository): boolean {
  return installation.account === repository.owner && !installation.removedRepositoryIds?.includes(repository.id);
}

export function coveredRepositories(state: State, installation: Installation): Repository[] {
  return state.repositories.filter((repository) => covers(installation, repository));
}

export function wasRemovedFromInstallation(state: State, repository: Repository): boolean {
  const installation = installationOf(state, repository.owner);
  return installation !== undefined && !covers(installation, repository);
}

export function forgetRemoval(state: State, repository: Repository): void {
  const installation = installationOf(state, repository.owner);
  if (!installation) return;
  installation.removedRepositoryIds = installation.removedRepositoryIds?.filter((id) => id !== repository.id);
}

export function repositorySelection(installation: Installation): "all" | "selected" {
  return installation.removedRepositoryIds?.length ? "selected" : "all";
}
