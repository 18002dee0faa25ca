import type { RepositoryInfo } from "../../github/directory.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";
import { requestSweep } from "./request-learning.ts";
import { disconnectRepositories, isCurrent, saveAccount, saveRepository, syncRepository } from "./sync-repository.ts";

/** Pagination can skip a few repositories, so up to this many missing ones are checked one by one. */
const DOUBTED_REMOVALS = 50;

/** Synchronizes an account and its repositories with GitHub, and returns the repositories. Null if it is not served. */
export async function syncInstallation(context: Context, installationId: bigint): Promise<RepositoryInfo[] | null> {
  const installation = await context.github.installation(installationId);
  if (!installation || !serves(context, installation.account.login)) {
    await disconnectRepositories(context, { owner: { installationId } });
    await context.db.account.updateMany({ where: { installationId }, data: { installationId: null } });
    return null;
  }
  await saveAccount(context, installation);
  // Read first, so that a repository which is created meanwhile is not taken for a removed one.
  const where = { ownerId: installation.account.id, slug: { not: null } };
  const select = {
    id: true,
    ownerId: true,
    name: true,
    slug: true,
    private: true,
    archived: true,
    defaultBranch: true,
  } as const;
  const unlisted = new Map((await context.db.repository.findMany({ where, select })).map((row) => [row.id, row]));
  const repositories = await context.github.repositories(installationId);
  for (const repository of repositories) {
    const row = unlisted.get(repository.id);
    if (!row || !isCurrent(row, repository)) await saveRepository(context, installation, repository, true);
    unlisted.delete(repository.id);
  }
  const inDoubt = repositories.length >= 100 && unlisted.size <= DOUBTED_REMOVALS;
  for (const id of unlisted.keys())
    await (inDoubt ? syncRepository(context, installationId, id) : disconnectRepositories(context, { ...where, id }));
  await requestSweep(context, installation.account.id);
  return repositories;
}
