import { type Client, PAGE_SIZE } from "./client.ts";
import { CACHED } from "./etag-cache.ts";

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

export type Membership = "owner" | "member";

/** A login can be given up and taken by someone else, so an answer counts only if it is about the right id. */
export async function lookUpPerson<Answer extends { user: { id: number | bigint } | null }>(
  client: Client,
  installationId: bigint,
  person: Person,
  ask: (username: string) => Promise<Answer | null>,
): Promise<{ answer: Answer; username: string } | null> {
  const attempt = async (username: string) => {
    const answer = await ask(username);
    return answer?.user && BigInt(answer.user.id) === person.userId ? { answer, username } : null;
  };
  const known = await attempt(person.login);
  if (known) return known;
  // Octokit has no method for the lookup by id.
  const query = { account_id: Number(person.userId), ...CACHED };
  const current = await client.read({ installationId }, ({ request }) => request("GET /user/{account_id}", query));
  return current && current.login !== person.login ? attempt(current.login) : null;
}

export async function activeMembership(client: Client, installationId: bigint, org: string, person: Person) {
  const found = await lookUpPerson(client, installationId, person, (username) =>
    client.read({ installationId }, ({ orgs }) => orgs.getMembershipForUser({ org, username, ...CACHED })),
  );
  return found?.answer.state === "active" ? found.answer : null;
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
    async membership({ id, login, installationId }: OrganizationAddress, person: Person): Promise<Membership | null> {
      const found = await activeMembership(client, installationId, login, person);
      if (!found || BigInt(found.organization.id) !== id) return null;
      return found.role === "admin" ? "owner" : "member";
    },

    memberIds({ login: org, installationId }: OrganizationAddress): Promise<bigint[]> {
      return client.list(
        { installationId },
        ({ paginate, orgs }) => paginate.iterator(orgs.listMembers, { org, per_page: PAGE_SIZE }),
        ({ id }) => BigInt(id),
      );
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
