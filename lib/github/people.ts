import type { Client } from "./client.ts";
import { CACHED, cachedWith } from "./etag-cache.ts";

export interface Person {
  userId: bigint;
  login: string;
}

/** An organization as GitHub's routes address it. */
export interface OrganizationAddress {
  id: bigint;
  login: string;
  installationId: bigint;
}

/** A login can be given up and taken by someone else, so an answer counts only if it is about the right id. */
export async function lookUpPerson<Answer extends { user: { id: number | bigint } | null }>(
  client: Client,
  installationId: bigint,
  person: Person,
  ask: (username: string) => Promise<Answer | null>,
): Promise<Answer | null> {
  const attempt = async (username: string) => {
    const answer = await ask(username);
    return answer?.user && BigInt(answer.user.id) === person.userId ? answer : null;
  };
  const known = await attempt(person.login);
  if (known) return known;
  // Octokit has no method for the lookup by id.
  const query = { account_id: Number(person.userId), ...CACHED };
  const current = await client.read({ installationId }, ({ request }) => request("GET /user/{account_id}", query));
  return current && current.login !== person.login ? attempt(current.login) : null;
}

const ENTERPRISE_OWNERS = `query ($login: String!, $after: String) {
  organization(login: $login) {
    databaseId
    enterpriseOwners(first: 100, after: $after) { nodes { databaseId login } pageInfo { hasNextPage endCursor } }
  }
}`;

interface Owners {
  nodes: ({ databaseId: number } | null)[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

interface OwnersPage {
  organization: { databaseId: number; enterpriseOwners: Owners } | null;
}

/** The members and owners of organizations and enterprises. */
export function createPeople(client: Client) {
  return {
    async ownsOrganization({ id, login: org, installationId }: OrganizationAddress, person: Person): Promise<boolean> {
      const found = await lookUpPerson(client, installationId, person, (username) =>
        client.read({ installationId }, ({ orgs }) => orgs.getMembershipForUser({ org, username, ...CACHED })),
      );
      return found?.state === "active" && found.role === "admin" && BigInt(found.organization.id) === id;
    },

    async memberIds(installationId: bigint): Promise<bigint[]> {
      // The stored login may have passed to another organization, whose public members would be listed.
      const query = { installation_id: Number(installationId), ...CACHED };
      const account = (await client.read("app", ({ apps }) => apps.getInstallation(query)))?.account;
      if (!account || !("login" in account)) return [];
      const members = await client.listCached({ installationId }, ({ orgs }, page) =>
        orgs.listMembers({ org: account.login, ...page, ...cachedWith("id") }),
      );
      return members.map(({ id }) => BigInt(id));
    },

    async outsideCollaboratorIds({ login: org, installationId }: OrganizationAddress): Promise<bigint[]> {
      const people = await client.listCached({ installationId }, ({ orgs }, page) =>
        orgs.listOutsideCollaborators({ org, ...page, ...cachedWith("id") }),
      );
      return people.map(({ id }) => BigInt(id));
    },

    /** Of the enterprise that the organization is in now. Null if GitHub does not tell. */
    async enterpriseOwnerIds({ id, login, installationId }: OrganizationAddress): Promise<bigint[] | null> {
      const ids: bigint[] = [];
      for (let after: string | null = null; ; ) {
        const page: OwnersPage | null = await client.query({ installationId }, ENTERPRISE_OWNERS, { login, after });
        if (!page?.organization || BigInt(page.organization.databaseId) !== id) return null;
        const { nodes, pageInfo }: Owners = page.organization.enterpriseOwners;
        ids.push(...nodes.flatMap((node) => (node ? BigInt(node.databaseId) : [])));
        if (!pageInfo.hasNextPage) return ids;
        after = pageInfo.endCursor;
      }
    },

    async person(installationId: bigint, username: string): Promise<Person | null> {
      const user = await client.read({ installationId }, ({ users }) => users.getByUsername({ username, ...CACHED }));
      return user && { userId: BigInt(user.id), login: user.login };
    },
  };
}
