import { isIbidError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import { countFlaggedFacts } from "../../db/attention-queries.ts";
import { Prisma } from "../../db/generated/client.ts";
import { countFactsByRepository } from "../../db/overview-queries.ts";
import type { PersonActor } from "../../domain/access.ts";
import type { Installation } from "../../github/directory.ts";
import { refusalOf } from "../../github/failures.ts";
import { enterprisesOwnedBy } from "../accounts/enterprise-authority.ts";
import { isOperator } from "../accounts/operators.ts";
import { listOrganizations, type Organization, ownsOrganization } from "../accounts/organizations.ts";
import { serves } from "../accounts/served-accounts.ts";
import { standingOf } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import { unexpired } from "./tokens.ts";

export type Overview = Awaited<ReturnType<typeof getOverview>>;
export type AccountSummary = Overview["accounts"][number];
export type RepositorySummary = AccountSummary["repositories"][number];

export async function getOverview(context: Context, actor: PersonActor, githubToken: string) {
  const missing = new Set<"repositories" | "consoles" | "organizations">();
  let cause = "";
  const orMissing =
    (part: Parameters<typeof missing.add>[0]) =>
    <Value>(answer: Promise<Value>) =>
      answer.catch((error) => {
        if (!isIbidError(error, "github_unavailable")) throw error;
        // A refusal lasts, and may concern an organization that the viewer has nothing to do with.
        if (part === "consoles" && refusalOf(error)) return undefined;
        missing.add(part);
        cause = error.message;
        return undefined;
      });
  const [standing, installations] = await Promise.all([
    orMissing("organizations")(standingOf(context, actor)),
    orMissing("repositories")(context.github.installationsOfUser(githubToken)),
  ]);
  if (!standing) missing.add("consoles");
  const organizations = standing?.organizations ?? [];
  const owned = new Set<bigint>();
  const refusals = new Map<string, string>();
  for (const organization of organizations) {
    const owns = ownsOrganization(context, organization, actor).catch((error) => {
      if (!isIbidError(error, "github_unavailable") || !error.concernsOneAccount) throw error;
      refusals.set(organization.login, error.message);
      return false;
    });
    if (await orMissing("consoles")(owns)) owned.add(organization.id);
  }
  const enterprises = await enterprisesOwnedBy(context, actor, await listOrganizations(context), orMissing("consoles"));
  const countPreferences = (where: Prisma.MemoryWhereInput) =>
    context.db.memory.count({
      where: { scope: "user", authorId: actor.userId, expiresAt: { gt: context.clock.now() }, ...where },
    });
  return {
    /** What GitHub did not tell. */
    outage: missing.size > 0 ? { missing: [...missing].sort().reverse(), cause } : null,
    accounts: await accountsOf(context, githubToken, installations, organizations, owned),
    /** By login, why GitHub did not say whether the viewer owns an organization of theirs. */
    refusals,
    /** The slugs of those that the viewer owns. */
    enterprises,
    isOperator: isOperator(context, actor),
    lastUsedToken: await context.db.token.findFirst({
      where: { userId: actor.userId, lastUsedAt: { not: null }, ...unexpired(context) },
      select: { name: true, lastUsedAt: true },
      orderBy: { lastUsedAt: "desc" },
    }),
    needsBillingEntity: standing?.active === null,
    waitingNotes: await context.db.note.count({ where: { userId: actor.userId, waiting: true } }),
    suggestedPreferences: await countPreferences({ state: "suggested" }),
    editedPreferences: await countPreferences({ pendingEdit: { not: Prisma.DbNull } }),
    preferencesWithSecrets: await countPreferences({ stateBeforeSecret: { not: null } }),
  };
}

const HIDDEN_BY_SSO =
  "GitHub shows you none of its repositories. If it uses single sign-on, start a session for it on GitHub, then sign out here and in again.";

/** The viewer's accounts and repositories, as GitHub lists them for the viewer's own token. */
async function accountsOf(
  context: Context,
  githubToken: string,
  listed: Installation[] | undefined,
  organizations: Organization[],
  owned: Set<bigint>,
) {
  const visible = listed?.filter(({ account }) => serves(context, account.login)) ?? [];
  const problem = listed ? HIDDEN_BY_SSO : "GitHub did not list its repositories.";
  const hidden = organizations.filter(({ id }) => !visible.some(({ account }) => account.id === id));
  const summaries = [];
  for (const { id, login, type } of hidden)
    summaries.push({ login, type, hasConsole: owned.has(id), repositories: [], problem });
  for (const installation of visible) {
    const { id, login, type } = installation.account;
    const contents = await repositoriesOf(context, githubToken, installation).then(
      (repositories) => ({ repositories, problem: null }),
      (error) => {
        if (!isIbidError(error, "github_unavailable")) throw error;
        return { repositories: [], problem: error.message };
      },
    );
    summaries.push({ login, type, hasConsole: owned.has(id), ...contents });
  }
  return summaries.sort((a, b) => a.login.localeCompare(b.login));
}

async function repositoriesOf(context: Context, githubToken: string, { id, account }: Installation) {
  const now = context.clock.now();
  const known = await context.db.account.findUnique({ where: { id: account.id }, select: { accessVersion: true } });
  const key = `repositories ${id} ${known?.accessVersion} ${sha256(githubToken)}`;
  const repositories = await context.recent(key, () => context.github.repositoriesOfUser(githubToken, id));
  const counts = await countFactsByRepository(context.db, { accountIds: [account.id], gone: true }, now);
  const flagged = await countFlaggedFacts(context.db, account.id, now);
  return repositories
    .map(({ id, name, canWrite, ...rest }) => ({
      name,
      private: rest.private,
      /** Active facts on the default branch; null for someone who may not list them. */
      countByVerdict: canWrite ? (counts.get(id)?.countByVerdict ?? {}) : null,
      /** Facts and edits that wait for approval. */
      suggested: canWrite ? (counts.get(id)?.suggested ?? 0) + (flagged.get(id)?.pendingEdits ?? 0) : 0,
      withSecrets: canWrite ? (flagged.get(id)?.withSecrets ?? 0) : 0,
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
