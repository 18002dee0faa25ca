import type { Account, Enterprise, Repository as RepositoryRow } from "../../db/generated/client.ts";
import { VERIFIER_VERSION } from "../../domain/citation.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";

/** A repository that the App can reach. */
export type Repository = RepositoryRow & {
  account: Account & { enterprise: Enterprise | null };
  owner: string;
  installationId: bigint;
};

export async function loadRepository(
  context: Context,
  where: { id: bigint } | { slug: string },
): Promise<Repository | null> {
  const row = await context.hot.repository(where);
  if (!row?.slug) return null;
  const account = await context.recent(`account ${row.ownerId} ${row.ownerVersion}`, async () =>
    context.db.account.findUniqueOrThrow({ where: { id: row.ownerId }, include: { enterprise: true } }),
  );
  const { login, installationId } = account;
  return installationId && serves(context, login) ? { ...row, account, owner: login, installationId } : null;
}

export function fullName(repository: { owner: string; name: string }): string {
  return `${repository.owner}/${repository.name}`;
}

export function slugOf(repository: { owner: string; name: string }): string {
  return fullName(repository).toLowerCase();
}

export function githubUrlOf(context: Context, repository: Repository): string {
  return `${context.githubUrl}/${fullName(repository)}`;
}

export function pageUrlOf(context: Context, repository: { owner: string; name: string }, factId?: string): string {
  return `${context.publicUrl}/repos/${fullName(repository)}${factId ? `/facts/${factId}` : ""}`;
}

/** Whether the stored verdicts are those that this release gives at the commit. */
export function isVerifiedAt(repository: Repository, commit: string | null): boolean {
  return commit !== null && repository.verifiedCommit === commit && repository.verifierVersion === VERIFIER_VERSION;
}

/** A cache key that changes with the next webhook about access to the repository. */
export function accessStamp(repository: Repository): string {
  return `${repository.id} ${repository.slug} ${repository.installationId} ${repository.account.accessVersion}`;
}
