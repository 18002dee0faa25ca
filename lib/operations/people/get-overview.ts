import { sha256 } from "../../base/keyring.ts";
import type { Verdict } from "../../domain/citation.ts";
import type { Context } from "../context.ts";
import { serves } from "../repositories/repository.ts";

export interface RepositorySummary {
  name: string;
  private: boolean;
  /** Active facts on the default branch; null for someone who may not list them. */
  countByVerdict: Partial<Record<Verdict, number>> | null;
}

export interface AccountSummary {
  login: string;
  type: "user" | "organization";
  repositories: RepositorySummary[];
}

/** The viewer's accounts and repositories, as GitHub lists them for the viewer's own token. */
export async function getOverview(context: Context, githubToken: string): Promise<AccountSummary[]> {
  const installations = await context.github.installationsOfUser(githubToken);
  const summaries: AccountSummary[] = [];
  for (const { id, account } of installations.filter(({ account }) => serves(context, account.login))) {
    const known = await context.db.account.findUnique({ where: { id: account.id }, select: { accessVersion: true } });
    const key = `repositories ${id} ${known?.accessVersion} ${sha256(githubToken)}`;
    const repositories = await context.recent(key, () => context.github.repositoriesOfUser(githubToken, id));
    const counts = await context.db.memory.groupBy({
      by: ["repositoryId", "verification"],
      where: { repository: { ownerId: account.id }, state: "active", expiresAt: { gt: context.clock.now() } },
      _count: true,
    });
    const countsById = new Map<bigint | null, RepositorySummary["countByVerdict"]>();
    for (const { repositoryId, verification, _count } of counts) {
      countsById.set(repositoryId, { ...countsById.get(repositoryId), [verification]: _count });
    }
    summaries.push({
      login: account.login,
      type: account.type,
      repositories: repositories
        .map(({ id, name, canWrite, ...rest }) => ({
          name,
          private: rest.private,
          countByVerdict: canWrite ? (countsById.get(id) ?? {}) : null,
        }))
        .sort((a, b) => a.name.localeCompare(b.name)),
    });
  }
  return summaries.sort((a, b) => a.login.localeCompare(b.login));
}
