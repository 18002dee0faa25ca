import type { Account, Enterprise } from "../../db/generated/client.ts";
import type { Membership, Person } from "../../github/people.ts";
import type { Context } from "../context.ts";
import { serves } from "./served-accounts.ts";

/** An organization that has the App. */
export type Organization = Account & { installationId: bigint; enterprise: Enterprise | null };

export async function listOrganizations(context: Context): Promise<Organization[]> {
  const rows = await context.db.account.findMany({
    where: { type: "organization", installationId: { not: null } },
    include: { enterprise: true },
    orderBy: { login: "asc" },
  });
  return rows.filter(({ login }) => serves(context, login)) as Organization[];
}

/** A cache key that changes with the next webhook about the organization. */
export function stampOf({ installationId, accessVersion, login }: Organization): string {
  return `${installationId} ${accessVersion} ${login}`;
}

export function membershipIn(
  context: Context,
  organization: Organization,
  person: Person,
  bypassCache = false,
): Promise<Membership | null> {
  const key = `membership ${stampOf(organization)} ${person.userId}`;
  return context.recent(key, () => context.github.membership(organization, person), bypassCache);
}

/** GitHub has no list of a person's organizations for an App, so each is asked. */
export async function organizationsOf(context: Context, person: Person, among?: Organization[]) {
  const all = among ?? (await listOrganizations(context));
  const memberships = await Promise.all(all.map((organization) => membershipIn(context, organization, person)));
  return all.filter((_, index) => memberships[index]);
}

export function memberIdsOf(context: Context, organization: Organization): Promise<bigint[]> {
  return context.recent(`members ${stampOf(organization)}`, () => context.github.memberIds(organization));
}
