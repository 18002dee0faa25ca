import type { Role } from "../domain/access.ts";
import type { Client } from "./client.ts";
import { address, type RepositoryAddress } from "./directory.ts";
import { CACHED, cachedWith } from "./etag-cache.ts";
import { lookUpPerson, type Person } from "./people.ts";

type Repository = RepositoryAddress & { id: bigint };

/** People's roles in repositories. */
export function createRoles(client: Client) {
  /** GitHub answers for a name, which may have passed to another repository a moment ago. Null if it has. */
  async function confirmName(repository: Repository) {
    const named = await client.read(repository, ({ repos }) => repos.get({ ...address(repository), ...CACHED }));
    return named && BigInt(named.id) === repository.id ? named : null;
  }

  return {
    /** `public` is read access to a public repository, which GitHub reports for anyone. */
    async role(repository: Repository, person: Person): Promise<Role | "public"> {
      const query = { ...address(repository), ...CACHED };
      const found = await lookUpPerson(client, repository.installationId, person, (username) =>
        client.read(repository, ({ repos }) => repos.getCollaboratorPermissionLevel({ ...query, username })),
      );
      const role = (["admin", "write", "read"] as const).find((name) => name === found?.permission);
      const named = role && (await confirmName(repository));
      if (!named) return "none";
      return role === "read" && !named.private ? "public" : role;
    },

    /** By user id. `all` includes access through teams and the organization; `direct` does not. */
    async collaborators(repository: Repository, affiliation: "all" | "direct"): Promise<Map<bigint, Role>> {
      const query = { ...address(repository), affiliation, ...cachedWith("id", "permissions") };
      const people = await client.listCached(repository, ({ repos }, page) =>
        repos.listCollaborators({ ...query, ...page }),
      );
      if (!(await confirmName(repository))) return new Map();
      return new Map(
        people.flatMap(({ id, permissions: may }) =>
          may?.pull ? [[BigInt(id), may.admin ? "admin" : may.push ? "write" : "read"] as const] : [],
        ),
      );
    },
  };
}
