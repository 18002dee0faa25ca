import type { Prisma } from "../../db/generated/client.ts";
import type { Installation, RepositoryInfo } from "../../github/directory.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";
import { loadRepository, type Repository, slugOf } from "./repository.ts";
import { beginLearning, forgetReadings, queueReading, requestSweep, wakeLearning } from "./request-learning.ts";

// Events only say what to look at. What is stored comes from GitHub's answer, so their order does not matter.

/** Synchronizes one repository's row with GitHub. Null if the App has no access to it. */
export async function syncRepository(
  context: Context,
  installationId: bigint,
  id: bigint,
  readInstallation = () => context.github.installation(installationId),
): Promise<Repository | null> {
  const { github } = context;
  const installation = await readInstallation();
  const info = installation && (await github.repository(installationId, { id }));
  // Any installation can see a public repository, so seeing it does not show that the App is on it.
  const home = info && (info.private ? installation : await github.installationOfRepository(info.owner, info.name));
  if (info && home) return saveRepository(context, home, info);
  await disconnectRepositories(context, { id, owner: { installationId } });
  return null;
}

/** Asks GitHub for a name that no row has, since its event may still be on the way. */
export async function discoverRepository(context: Context, owner: string, repo: string): Promise<Repository | null> {
  const installation = await context.github.installationOfRepository(owner, repo);
  const info = installation && (await context.github.repository(installation.id, { owner, repo }));
  return info && saveRepository(context, installation, info);
}

function columnsOf(info: RepositoryInfo) {
  const { ownerId, name, archived, defaultBranch } = info;
  return { ownerId, name, slug: slugOf(info) as string | null, private: info.private, archived, defaultBranch };
}

export function isCurrent(row: ReturnType<typeof columnsOf>, info: RepositoryInfo): boolean {
  return Object.entries(columnsOf(info)).every(([column, value]) => row[column as keyof typeof row] === value);
}

/** With `inBulk`, the caller queues a sweep once all are saved, so that reading the first does not hold up the last. */
export async function saveRepository(
  context: Context,
  installation: Installation,
  info: RepositoryInfo,
  inBulk = false,
): Promise<Repository | null> {
  if (info.ownerId !== installation.account.id || !serves(context, info.owner)) return null;
  const { id, ownerId, archived, defaultBranch } = info;
  const fields = columnsOf(info);
  const known = await loadRepository(context, { id });
  if (known && isCurrent(known, info) && known.installationId === installation.id) return known;

  await saveAccount(context, installation);
  await context.db.$transaction(async (tx) => {
    // The name may have passed to this repository from another, whose facts stay behind under its id.
    await tx.repository.updateMany({ where: { slug: fields.slug, id: { not: id } }, data: { slug: null } });
    await tx.repository.createMany({ data: { id, ...fields }, skipDuplicates: true });
    const transferred = { id, ownerId: { not: ownerId } };
    // What the former owner chose, and the machine tokens that its admins hold, do not follow a transfer.
    await tx.token.deleteMany({ where: { repository: transferred } });
    await tx.repository.updateMany({ where: transferred, data: { selectedByOwner: false } });
    // Pushes may have been missed while the App had no access.
    await tx.repository.update({ where: { id }, data: { ...fields, refsVersion: { increment: 1 } } });
    if (known?.installationId !== installation.id)
      await (inBulk || archived ? forgetReadings(tx, id) : beginLearning(context, tx, { id, ownerId }));
    else if (archived && !known.archived)
      await tx.backfill.deleteMany({ where: { repositoryId: id, state: "running" } });
    else if (known.defaultBranch !== defaultBranch) await queueReading(context, tx, id);
  });
  if (!inBulk) wakeLearning(context);
  if (!inBulk && known?.archived && !archived) await requestSweep(context, ownerId);
  return loadRepository(context, { id });
}

export async function saveAccount(context: Context, { id: installationId, account }: Installation): Promise<void> {
  await context.db.account.createMany({ data: { ...account, installationId }, skipDuplicates: true });
  await context.db.account.update({ where: { id: account.id }, data: { login: account.login, installationId } });
}

/** Ends access and deletes the cached code. Facts stay until they expire, so a reinstall loses nothing. */
export async function disconnectRepositories(context: Context, where: Prisma.RepositoryWhereInput): Promise<void> {
  const rows = await context.db.repository.updateManyAndReturn({ where, data: { slug: null }, select: { id: true } });
  for (const { id } of rows) await context.mirrors.of(id).remove();
}
