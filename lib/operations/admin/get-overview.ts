import { sha256 } from "../../base/keyring.ts";
import { countFlaggedFacts } from "../../db/attention-queries.ts";
import { Prisma } from "../../db/generated/client.ts";
import { countFactsByRepository } from "../../db/overview-queries.ts";
import type { PersonActor } from "../../domain/access.ts";
import type { Verdict } from "../../domain/citation.ts";
import { enterprisesOwnedBy } from "../accounts/enterprise-authority.ts";
import { isOperator } from "../accounts/operators.ts";
import { listOrganizations, membershipIn } from "../accounts/organizations.ts";
import { serves } from "../accounts/served-accounts.ts";
import { standingOf } from "../accounts/standing.ts";
import type { Context } from "../context.ts";

export interface RepositorySummary {
  name: string;
  private: boolean;
  /** Active facts on the default branch; null for someone who may not list them. */
  countByVerdict: Partial<Record<Verdict, number>> | null;
  /** Facts and edits that wait for approval, and facts hidden for a secret; 0 for someone who may not list them. */
  suggested: number;
  withSecrets: number;
}

export interface AccountSummary {
  login: string;
  type: "user" | "organization";
  /** The viewer owns this organization, and so has its console. */
  hasConsole: boolean;
  repositories: RepositorySummary[];
}

export interface Overview {
  accounts: AccountSummary[];
  /** The slugs of those that the viewer owns. */
  enterprises: string[];
  isOperator: boolean;
  needsBillingEntity: boolean;
  suggestedPreferences: number;
  editedPreferences: number;
  preferencesWithSecrets: number;
}

export async function getOverview(context: Context, actor: PersonActor, githubToken: string): Promise<Overview> {
  const { organizations, active } = await standingOf(context, actor);
  const owned = new Set<bigint>();
  for (const organization of organizations) {
    if ((await membershipIn(context, organization, actor)) === "owner") owned.add(organization.id);
  }
  const countPreferences = (where: Prisma.MemoryWhereInput) =>
    context.db.memory.count({
      where: { scope: "user", authorId: actor.userId, expiresAt: { gt: context.clock.now() }, ...where },
    });
  return {
    accounts: await accountsOf(context, githubToken, owned),
    enterprises: await enterprisesOwnedBy(context, actor, await listOrganizations(context)),
    isOperator: isOperator(context, actor),
    needsBillingEntity: active === null,
    suggestedPreferences: await countPreferences({ state: "suggested" }),
    editedPreferences: await countPreferences({ pendingEdit: { not: Prisma.DbNull } }),
    preferencesWithSecrets: await countPreferences({ stateBeforeSecret: { not: null } }),
  };
}

/** The viewer's accounts and repositories, as GitHub lists them for the viewer's own token. */
async function accountsOf(context: Context, githubToken: string, owned: Set<bigint>): Promise<AccountSummary[]> {
  const installations = await context.github.installationsOfUser(githubToken);
  const summaries: AccountSummary[] = [];
  for (const { id, account } of installations.filter(({ account }) => serves(context, account.login))) {
    const known = await context.db.account.findUnique({ where: { id: account.id }, select: { accessVersion: true } });
    const key = `repositories ${id} ${known?.accessVersion} ${sha256(githubToken)}`;
    const repositories = await context.recent(key, () => context.github.repositoriesOfUser(githubToken, id));
    const counts = await countFactsByRepository(
      context.db,
      { accountIds: [account.id], gone: true },
      context.clock.now(),
    );
    const flagged = await countFlaggedFacts(context.db, account.id, context.clock.now());
    summaries.push({
      login: account.login,
      type: account.type,
      hasConsole: owned.has(account.id),
      repositories: repositories
        .map(({ id, name, canWrite, ...rest }) => ({
          name,
          private: rest.private,
          countByVerdict: canWrite ? (counts.get(id)?.countByVerdict ?? {}) : null,
          suggested: canWrite ? (counts.get(id)?.suggested ?? 0) + (flagged.get(id)?.pendingEdits ?? 0) : 0,
          withSecrets: canWrite ? (flagged.get(id)?.withSecrets ?? 0) : 0,
        }))
        .sort((a, b) => a.name.localeCompare(b.name)),
    });
  }
  return summaries.sort((a, b) => a.login.localeCompare(b.login));
}
