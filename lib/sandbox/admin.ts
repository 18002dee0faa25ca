import type { MergeMethod } from "./git/merge.ts";
import { found } from "./http-error.ts";
import { requireRole } from "./model/access.ts";
import { type Account, accountOf, type Enterprise, firstOwner } from "./model/accounts.ts";
import { commitInPlace } from "./model/commit-in-place.ts";
import { installationOf } from "./model/coverage.ts";
import { acceptPermissions, changeApp, install, setSuspended, uninstall } from "./model/installations.ts";
import { advanceQueue, enqueuePull } from "./model/merge-queue.ts";
import { publish } from "./model/publish.ts";
import { pullOf } from "./model/pulls.ts";
import { renameAccount } from "./model/rename-account.ts";
import { addEmptyRepositories, findRepository } from "./model/repositories.ts";
import type { AppSettings, Installation } from "./model/state.ts";
import { authorizationRevokedEvent } from "./shapes/events.ts";
import type { PushOptions } from "./user-client.ts";
import type { World } from "./world.ts";

/** Actions that GitHub offers only in its web UI. Each promise resolves once its webhooks are answered. */
export function createAdmin(world: World) {
  const { state } = world;

  function named(login: string, ...types: Account["type"][]): Account {
    const account = accountOf(state, login);
    if (!types.includes(account.type))
      throw new Error(`${login} is of type ${account.type}, not ${types.join(" or ")}.`);
    return account;
  }

  function installedOn(login: string): Installation {
    const installation = installationOf(state, accountOf(state, login).login);
    if (!installation) throw new Error(`The App is not installed on ${login}.`);
    return installation;
  }

  function asWriter(sender: string, repo: string) {
    const repository = found(findRepository(state, ...(repo.split("/") as [string, string])));
    requireRole(state, { kind: "user", login: sender }, repository, "write");
    return { world, repository, sender };
  }

  return {
    renameAccount: async (login: string, to: string) => renameAccount(world, named(login, "User", "Organization"), to),
    install: async (account: string) => install(world, named(account, "User", "Organization")),
    uninstall: async (account: string) => uninstall(world, installedOn(account)),
    suspend: async (account: string) => setSuspended(world, installedOn(account), true),
    unsuspend: async (account: string) => setSuspended(world, installedOn(account), false),

    /** Sends no event. Each installation keeps its permissions until `acceptPermissions`. */
    changeApp: (changes: Partial<Omit<AppSettings, "ownerId">>) => changeApp(world, changes),
    acceptPermissions: async (account: string) => acceptPermissions(world, installedOn(account)),

    /** Gives the App to an enterprise, by its slug, or to an account. */
    transferApp(owner: string) {
      const enterprise = state.enterprises.find(({ slug }) => slug === owner);
      changeApp(
        world,
        enterprise ? { ownerId: enterprise.id, public: false } : { ownerId: accountOf(state, owner).id },
      );
    },

    /** Makes these the accounts of Enterprise Managed Users, which cannot own a public App. */
    setManagedAccounts(logins: string[]) {
      state.managedAccountIds = logins.map((login) => named(login, "User", "Organization").id);
      world.save();
    },

    enqueuePull(sender: string, repo: string, number: number, method: MergeMethod = "merge") {
      const context = asWriter(sender, repo);
      return enqueuePull(context, pullOf(context.repository, number), method);
    },
    advanceQueue: (sender: string, repo: string, requiredCheck: string) =>
      advanceQueue(asWriter(sender, repo), requiredCheck),

    /** Commits on the server, like GitHub's web editor: the events of a push, with a fifth of the git processes. */
    commit: (sender: string, repo: string, options: PushOptions) => commitInPlace(asWriter(sender, repo), options),

    /** Sends no event. Organizations that are given the same id share one enterprise, and so its slug and owners. */
    setEnterprise(login: string, enterprise: Omit<Enterprise, "name"> | null) {
      const organization = named(login, "Organization");
      if (enterprise) {
        const { id, slug } = enterprise;
        const owners = enterprise.owners.map((owner) => named(owner, "User").login);
        const name = state.enterprises.find((known) => known.id === id)?.name ?? slug;
        state.enterprises = [...state.enterprises.filter((other) => other.id !== id), { id, slug, name, owners }];
      }
      organization.enterpriseId = enterprise?.id;
      world.save();
    },

    /** Makes GraphQL refuse, as it would an App that lacks the permission. */
    hideEnterpriseOwners(hidden: boolean) {
      state.hidesEnterpriseOwners = hidden;
      world.save();
    },

    /** Revokes the person's OAuth tokens. Their personal access token stays valid. */
    async revokeAuthorization(user: string) {
      const { login } = named(user, "User");
      state.grants = state.grants.filter((grant) => !("login" in grant && grant.login === login));
      await publish(world, [authorizationRevokedEvent(world, login)]);
    },

    /** The live counts of an installation's rate limit. Assign to them to change the limit or use it up. */
    budgetOf: (account: string, api?: "graphql") => world.rateLimits.budgetOf(installedOn(account).id, api),
    resetRateLimits: world.rateLimits.reset,

    /** An allow list without the App's address. Webhooks are still sent. */
    setIpAllowList(organization: string, enabled: boolean) {
      installedOn(organization).blocksIp = enabled;
      world.save();
    },

    /** Hides the installation from these people's tokens, as SAML single sign-on does until they start a session. */
    endSamlSessions(organization: string, logins: string[]) {
      installedOn(organization).lackSamlSession = logins;
      world.save();
    },

    async addEmptyRepositories(login: string, names: string[]) {
      const organization = named(login, "Organization");
      await addEmptyRepositories({ world, account: organization.login, sender: firstOwner(organization) }, names);
    },
  };
}
