import type { components } from "@octokit/openapi-types";
import { type Role, roleAllows } from "../domain/access.ts";
import type { Client } from "./client.ts";
import { statusOf } from "./failures.ts";
import { aboutPerson, membership, type Person } from "./people.ts";

type Schemas = components["schemas"];

export interface Installation {
  id: bigint;
  account: { id: bigint; login: string; type: "user" | "organization" };
}

export interface RepositoryInfo {
  id: bigint;
  ownerId: bigint;
  owner: string;
  name: string;
  private: boolean;
  defaultBranch: string;
  /** To any ref, in whole seconds. Null if GitHub does not tell. */
  pushedAt: Date | null;
}

/** A repository as GitHub's routes address it. */
export interface RepositoryAddress {
  installationId: bigint;
  owner: string;
  name: string;
}

export const address = ({ owner, name }: RepositoryAddress) => ({ owner, repo: name });

export type Directory = ReturnType<typeof createDirectory>;

/** What GitHub says of installations, repositories and who may do what. A suspended installation counts as none. */
export function createDirectory(client: Client) {
  return {
    async installations(): Promise<Installation[]> {
      return (await client.list<Schemas["installation"]>("app", "/app/installations")).flatMap(
        (item) => toInstallation(item) ?? [],
      );
    },

    /** One page, from 1, with those too that count as none. */
    async installationsPage(page: number, size: number) {
      const query = { page, per_page: size };
      const { items, next } = await client.page<Schemas["installation"]>("app", "/app/installations", query);
      const installations = items.map(({ id, account, suspended_at }) => ({
        id: BigInt(id),
        name: account?.login ?? account?.slug ?? "",
        onEnterprise: !account?.login,
        suspended: Boolean(suspended_at),
      }));
      return { installations, isLast: !next };
    },

    async installation(id: bigint): Promise<Installation | null> {
      return toInstallation(await client.get("app", "/app/installations/{id}", { id }));
    },

    async installationOfRepository(owner: string, repo: string): Promise<Installation | null> {
      return toInstallation(await client.get("app", "/repos/{owner}/{repo}/installation", { owner, repo }));
    },

    repositories(installationId: bigint): Promise<RepositoryInfo[]> {
      return client.list({ installationId }, "/installation/repositories", {}, toRepository);
    },

    /** Null if there is no such branch. */
    async branchHead(repository: RepositoryAddress, branch: string): Promise<string | null> {
      const route = "GET /repos/{owner}/{repo}/git/ref/heads/{branch}";
      try {
        const ref = await client.send<Schemas["git-ref"]>(repository, route, { ...address(repository), branch });
        return ref?.object.sha ?? null;
      } catch (error) {
        // That is GitHub's answer for a repository with no commit.
        if (statusOf(error) === 409) return null;
        throw error;
      }
    },

    async repository(installationId: bigint, which: { id: bigint } | { owner: string; repo: string }) {
      const path = "id" in which ? "/repositories/{id}" : "/repos/{owner}/{repo}";
      const repository = await client.get<Schemas["repository"]>({ installationId }, path, which);
      return repository && toRepository(repository);
    },

    async role(repository: RepositoryAddress & { id: bigint }, person: Person): Promise<Role> {
      const { installationId, owner, name: repo } = repository;
      const collaborator = "/repos/{owner}/{repo}/collaborators/{username}";
      const found = await aboutPerson(client, installationId, person, (username) =>
        client.get<Schemas["repository-collaborator-permission"]>({ installationId }, `${collaborator}/permission`, {
          owner,
          repo,
          username,
        }),
      );
      const role = (["admin", "write", "read"] as const).find((name) => name === found?.answer.permission) ?? "none";
      if (!found || role === "none") return "none";
      // GitHub answered for a name, which may have passed to another repository a moment ago.
      const named = await client.get<Schemas["repository"]>({ installationId }, "/repos/{owner}/{repo}", {
        owner,
        repo,
      });
      if (!named || BigInt(named.id) !== repository.id) return "none";
      if (named.private || roleAllows(role, "change")) return role;
      // Everyone can read a public repository, but its facts are for its collaborators and its owner's members.
      const { username } = found;
      const belongs =
        (await client.get({ installationId }, collaborator, { owner, repo, username })) !== null ||
        (await membership(client, installationId, owner, { ...person, login: username })) !== null;
      return belongs ? "read" : "none";
    },

    async installationsOfUser(userToken: string): Promise<Installation[]> {
      return (await client.list<Schemas["installation"]>({ userToken }, "/user/installations")).flatMap(
        (item) => toInstallation(item) ?? [],
      );
    },

    async repositoriesOfUser(userToken: string, id: bigint): Promise<(RepositoryInfo & { canWrite: boolean })[]> {
      const items = await client.list<Schemas["repository"]>({ userToken }, "/user/installations/{id}/repositories", {
        id,
      });
      return items.map((item) => ({ ...toRepository(item), canWrite: item.permissions?.push === true }));
    },

    gitToken: client.repositoryToken,
  };
}

function toInstallation(installation: Schemas["installation"] | null): Installation | null {
  const account = installation?.account;
  // An installation on an enterprise has no repositories.
  if (!installation || installation.suspended_at || !account || !("login" in account)) return null;
  const type = account.type === "Organization" ? "organization" : "user";
  return { id: BigInt(installation.id), account: { id: BigInt(account.id), login: account.login, type } };
}

function toRepository(repository: Schemas["repository"]): RepositoryInfo {
  return {
    id: BigInt(repository.id),
    ownerId: BigInt(repository.owner.id),
    owner: repository.owner.login,
    name: repository.name,
    private: repository.private,
    defaultBranch: repository.default_branch,
    pushedAt: repository.pushed_at ? new Date(repository.pushed_at) : null,
  };
}
