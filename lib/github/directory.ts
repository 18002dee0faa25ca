import type { RestEndpointMethodTypes } from "@octokit/rest";
import { createAsyncCache } from "../base/async-cache.ts";
import { systemClock } from "../base/clock.ts";
import { type Client, PAGE_SIZE } from "./client.ts";
import { CACHED } from "./etag-cache.ts";
import { statusOf, unavailable } from "./failures.ts";

type Apps = RestEndpointMethodTypes["apps"];
type InstallationData = Apps["getInstallation"]["response"]["data"];
type RepositoryData = Pick<
  Apps["listReposAccessibleToInstallation"]["response"]["data"]["repositories"][number],
  "id" | "owner" | "name" | "private" | "archived" | "default_branch" | "pushed_at"
>;

/** An installation token lasts an hour, and a long fetch must fit in what is left. */
const TOKEN_REUSE_MS = 30 * 60_000;

export interface Installation {
  id: bigint;
  account: { id: bigint; login: string; type: "user" | "organization" };
}

export type RepositoryInfo = ReturnType<typeof toRepository>;

/** A repository as GitHub's routes address it. */
export interface RepositoryAddress {
  installationId: bigint;
  owner: string;
  name: string;
}

export const address = ({ owner, name }: RepositoryAddress) => ({ owner, repo: name });

/** Installations and repositories. A suspended installation counts as none. */
export function createDirectory(client: Client) {
  const tokens = createAsyncCache({ max: 5000, expiry: { clock: systemClock, afterMs: TOKEN_REUSE_MS } });

  return {
    installations(): Promise<Installation[]> {
      return client.list(
        "app",
        ({ paginate, apps }) => paginate.iterator(apps.listInstallations, { per_page: PAGE_SIZE }),
        toInstallation,
      );
    },

    /** One page, from 1. It includes suspended installations and those on enterprises. */
    async installationsPage(page: number, size: number) {
      const { items, next } = await client.page("app", ({ apps }) => apps.listInstallations({ page, per_page: size }));
      const installations = items.map(({ id, account, suspended_at }) => ({
        id: BigInt(id),
        name: account?.login ?? account?.slug ?? "",
        onEnterprise: !account?.login,
        suspended: Boolean(suspended_at),
      }));
      return { installations, isLast: !next };
    },

    async installation(id: bigint): Promise<Installation | null> {
      const query = { installation_id: Number(id), ...CACHED };
      return toInstallation(await client.read("app", ({ apps }) => apps.getInstallation(query)));
    },

    async installationOfRepository(owner: string, repo: string): Promise<Installation | null> {
      const query = { owner, repo, ...CACHED };
      return toInstallation(await client.read("app", ({ apps }) => apps.getRepoInstallation(query)));
    },

    repositories(installationId: bigint): Promise<RepositoryInfo[]> {
      return client.list(
        { installationId },
        ({ paginate, apps }) => paginate.iterator(apps.listReposAccessibleToInstallation, { per_page: PAGE_SIZE }),
        toRepository,
      );
    },

    /** Null if there is no such branch. */
    async branchHead(repository: RepositoryAddress, branch: string): Promise<string | null> {
      try {
        const query = { ...address(repository), ref: `heads/${branch}` };
        const ref = await client.read(repository, ({ git }) => git.getRef(query));
        return ref?.object.sha ?? null;
      } catch (error) {
        // That is GitHub's answer for a repository with no commit.
        if (statusOf(error) === 409) return null;
        throw error;
      }
    },

    async repository(installationId: bigint, which: { id: bigint } | { owner: string; repo: string }) {
      const repository = await client.read<RepositoryData>({ installationId }, ({ request, repos }) =>
        // Octokit has no method for the lookup by id.
        "id" in which
          ? request("GET /repositories/{id}", { id: `${which.id}`, ...CACHED })
          : repos.get({ ...which, ...CACHED }),
      );
      return repository && toRepository(repository);
    },

    installationsOfUser(userToken: string): Promise<Installation[]> {
      return client.list(
        { userToken },
        ({ paginate, apps }) => paginate.iterator(apps.listInstallationsForAuthenticatedUser, { per_page: PAGE_SIZE }),
        toInstallation,
      );
    },

    repositoriesOfUser(userToken: string, id: bigint): Promise<(RepositoryInfo & { canWrite: boolean })[]> {
      const query = { installation_id: Number(id), per_page: PAGE_SIZE };
      return client.list(
        { userToken },
        ({ paginate, apps }) => paginate.iterator(apps.listInstallationReposForAuthenticatedUser, query),
        (item) => ({ ...toRepository(item), canWrite: item.permissions?.push === true }),
      );
    },

    /** A token that reaches one repository only, even if its name has passed to another. */
    gitToken: (installationId: bigint, repositoryId: bigint): Promise<string> =>
      tokens(`${installationId} ${repositoryId}`, async () => {
        const scope = { installation_id: Number(installationId), repository_ids: [Number(repositoryId)] };
        const grant = await client.write("app", ({ apps }) => apps.createInstallationAccessToken(scope));
        if (!grant) throw unavailable({ response: { status: 404, headers: {} } });
        return grant.token;
      }),
  };
}

function toInstallation(installation: InstallationData | null): Installation | null {
  const account = installation?.account;
  // An installation on an enterprise has no repositories.
  if (!installation || installation.suspended_at || !account || !("login" in account)) return null;
  const type = account.type === "Organization" ? "organization" : "user";
  return { id: BigInt(installation.id), account: { id: BigInt(account.id), login: account.login, type } };
}

function toRepository(repository: RepositoryData) {
  return {
    id: BigInt(repository.id),
    ownerId: BigInt(repository.owner.id),
    owner: repository.owner.login,
    name: repository.name,
    private: repository.private,
    archived: repository.archived,
    defaultBranch: repository.default_branch,
    /** The last push to any ref, in whole seconds. Null if GitHub does not tell. */
    pushedAt: repository.pushed_at ? new Date(repository.pushed_at) : null,
  };
}
