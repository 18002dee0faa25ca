import { isIbidError } from "../../base/errors.ts";
import type { Account, Enterprise } from "../../db/generated/client.ts";
import { loadPeople, savePeople, setLastKnownMember } from "../../db/people-queries.ts";
import type { Person } from "../../github/people.ts";
import type { Context } from "../context.ts";
import { serves } from "./served-accounts.ts";

/** An organization that has the App. */
export type Organization = Account & { installationId: bigint; enterprise: Enterprise | null };

type OrganizationKey = Pick<Organization, "id" | "login" | "installationId" | "accessVersion">;

export async function listOrganizations(context: Context): Promise<Organization[]> {
  const rows = await context.db.account.findMany({
    where: { type: "organization", installationId: { not: null } },
    include: { enterprise: true },
    orderBy: { login: "asc" },
  });
  return rows.filter(({ login }) => serves(context, login)) as Organization[];
}

/** A cache key that changes with the next webhook about the organization. */
export function stampOf({ installationId, accessVersion, login }: OrganizationKey): string {
  return `${installationId} ${accessVersion} ${login}`;
}

/** One list for all requests, revalidated by ETag each minute and after each event. */
export function memberIdsOf(context: Context, organization: OrganizationKey): Promise<Set<bigint>> {
  return context.recent(
    `members ${stampOf(organization)}`,
    async () => new Set(await listMembers(context, organization)),
  );
}

/** Every person's policy depends on every list, so one that GitHub withholds must not fail the request. */
async function listMembers({ db, github }: Context, { id, installationId }: OrganizationKey): Promise<bigint[]> {
  try {
    const memberIds = await github.memberIds(installationId);
    await savePeople(db, id, "members", memberIds);
    return memberIds;
  } catch (error) {
    if (!isIbidError(error, "github_unavailable")) throw error;
    const lastKnown = await loadPeople(db, id, "members");
    // An outage ends soon, and guessing meanwhile would free the members from their organization's policy.
    if (!lastKnown && !error.concernsOneAccount) throw error;
    return lastKnown ?? [];
  }
}

export async function organizationsOf(context: Context, person: Person, among?: Organization[]) {
  const all = among ?? (await listOrganizations(context));
  const members = await Promise.all(all.map((organization) => memberIdsOf(context, organization)));
  return all.filter((_, index) => members[index]?.has(person.userId));
}

/** Never from a last known list: no event tells of a role change. */
export async function ownsOrganization(
  context: Context,
  organization: Organization,
  person: Person,
  bypassCache = false,
): Promise<boolean> {
  if (!bypassCache && !(await memberIdsOf(context, organization)).has(person.userId)) return false;
  const key = `owner ${stampOf(organization)} ${person.userId}`;
  return context.recent(key, () => context.github.ownsOrganization(organization, person), bypassCache);
}

/** Applies an event to the last known members. GitHub's next list overrides it, so the order of events matters little. */
export function noteMembership(context: Context, accountId: bigint, userId: bigint, isMember: boolean): Promise<void> {
  return setLastKnownMember(context.db, accountId, userId, isMember);
}
