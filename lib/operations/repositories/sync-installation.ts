import type { Context } from "../context.ts";
import { requestSweep } from "../learning/request-learning.ts";
import { serves } from "./repository.ts";
import { disconnectRepositories, saveAccount, saveRepository } from "./sync-repository.ts";

/** Brings an account and its repositories in line with GitHub. */
export async function syncInstallation(context: Context, installationId: bigint): Promise<void> {
  const installation = await context.github.installation(installationId);
  if (!installation || !serves(context, installation.account.login)) {
    await disconnectRepositories(context, { owner: { installationId } });
    await context.db.account.updateMany({ where: { installationId }, data: { installationId: null } });
    return;
  }
  await saveAccount(context, installation);
  // Read first, so that a repository which is created meanwhile is not taken for a removed one.
  const where = { ownerId: installation.account.id, slug: { not: null } };
  const known = await context.db.repository.findMany({ where, select: { id: true } });
  const removed = new Set(known.map(({ id }) => id));
  for (const repository of await context.github.repositories(installationId)) {
    await saveRepository(context, installation, repository, true);
    removed.delete(repository.id);
  }
  for (const id of removed) await disconnectRepositories(context, { ...where, id });
  await requestSweep(context, installation.account.id);
}

/** Catches up with what was installed or removed while no server ran. */
export async function syncAllInstallations(context: Context): Promise<void> {
  const known = await context.db.account.findMany({ select: { installationId: true } });
  const current = await context.github.installations();
  const ids = new Set([...known.map((account) => account.installationId), ...current.map(({ id }) => id)]);
  for (const id of ids) if (id) await syncInstallation(context, id);
}
