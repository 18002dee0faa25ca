import { sha256 } from "../../base/keyring.ts";
import { countFlaggedFacts } from "../../db/attention-queries.ts";
import { Prisma } from "../../db/generated/client.ts";
import { countFactsByRepository } from "../../db/overview-queries.ts";
import type { PersonActor } from "../../domain/access.ts";
import { enterprisesOwnedBy } from "../accounts/enterprise-authority.ts";
import { isOperator } from "../accounts/operators.ts";
import { listOrganizations, membershipIn } from "../accounts/organizations.ts";
import { serves } from "../accounts/served-accounts.ts";
import { standingOf } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import { unexpired } from "./tokens.ts";

export type Overview = Awaited<ReturnType<typeof getOverview>>;
export type AccountSummary = Overview["accounts"][number];
export type RepositorySummary = AccountSummary["repositories"][number];

export async function getOverview(context: Context, actor: PersonActor, githubToken: string) {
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
    /** The slugs of those that the viewer owns. */
    enterprises: await enterprisesOwnedBy(context, actor, await listOrganizations(context)),
    isOperator: isOperator(context, actor),
    lastUsedToken: await context.db.token.findFirst({
      where: { userId: actor.userId, lastUsedAt: { not: null }, ...unexpired(context) },
      select: { name: true, lastUsedAt: true },
      orderBy: { lastUsedAt: "desc" },
    }),
    needsBillingEntity: active === null,
    suggestedPreferences: await countPreferences({ state: "suggested" }),
    editedPreferences: await countPreferences({ pendingEdit: { not: Prisma.DbNull } }),
    preferencesWithSecrets: await countPreferences({ stateBeforeSecret: { not: null } }),
  };
}

/** The viewer's accounts and repositories, as GitHub lists them for the viewer's own token. */
async function accountsOf(context: Context, githubToken: string, owned: Set<bigint>) {
  const installations = await context.github.installationsOfUser(githubToken);
  const now = context.clock.now();
  const summaries = [];
  for (const { id, account } of installations.filter(({ account }) => serves(context, account.login))) {
    const known = await context.db.account.findUnique({ where: { id: account.id }, select: { accessVersion: true } });
    const key = `repositories ${id} ${known?.accessVersion} ${sha256(githubToken)}`;
    const repositories = await context.recent(key, () => context.github.repositoriesOfUser(githubToken, id));
    const counts = await countFactsByRepository(context.db, { accountIds: [account.id], gone: true }, now);
    const flagged = await countFlaggedFacts(context.db, account.id, now);
    summaries.push({
      login: account.login,
      type: account.type,
      hasConsole: owned.has(account.id),
      repositories: repositories
        .map(({ id, name, canWrite, ...rest }) => ({
          name,
          private: rest.private,
          /** Active facts on the default branch; null for someone who may not list them. */
          countByVerdict: canWrite ? (counts.get(id)?.countByVerdict ?? {}) : null,
          /** Facts and edits that wait for approval. */
          suggested: canWrite ? (counts.get(id)?.suggested ?? 0) + (flagged.get(id)?.pendingEdits ?? 0) : 0,
          withSecrets: canWrite ? (flagged.get(id)?.withSecrets ?? 0) : 0,
        }))
        .sort((a, b) => a.name.localeCompare(b.name)),
    });
  }
  return summaries.sort((a, b) => a.login.localeCompare(b.login));
}
