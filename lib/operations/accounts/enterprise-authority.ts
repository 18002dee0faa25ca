import type { Person } from "../../github/people.ts";
import type { Context } from "../context.ts";
import { type Organization, stampOf } from "./organizations.ts";

/**
 * Of one enterprise's organizations, those over which the person has its authority; none if they do not own it. An
 * organization can move to another enterprise with no event, so each is asked, and most of those that answer must agree.
 */
export async function governedBy(
  context: Context,
  person: Person,
  organizations: Organization[],
  afresh = false,
): Promise<Organization[]> {
  const answers = await Promise.all(organizations.map((organization) => askOwners(context, organization, afresh)));
  const named = organizations.filter((organization, index) => {
    const owners = answers[index];
    if (owners !== "untold") return owners !== "left" && owners?.includes(person.userId);
    return context.enterpriseOwners.includes(`${organization.enterprise?.slug}:${person.login}`.toLowerCase());
  });
  const dissenting = answers.filter((owners) => Array.isArray(owners) && !owners.includes(person.userId));
  return named.length > dissenting.length ? named : [];
}

function askOwners(context: Context, organization: Organization, afresh: boolean) {
  const { id, enterpriseId, enterpriseConfirmed } = organization;
  const save = (data: object) => context.db.account.updateMany({ where: { id, enterpriseId }, data });
  const ask = async (): Promise<bigint[] | "untold" | "left"> => {
    const owners = await context.github.enterpriseOwnerIds(organization);
    if (owners?.length) {
      if (!enterpriseConfirmed) await save({ enterpriseConfirmed: true });
      return owners;
    }
    // An empty list from the start may only mean that the App is not allowed to see them.
    if (!owners || !enterpriseConfirmed) return "untold";
    await save({ enterpriseId: null, enterpriseConfirmed: false, selectedByEnterprise: false });
    return "left";
  };
  return context.recent(`enterprise owners ${stampOf(organization)} ${enterpriseId}`, ask, afresh);
}

/** The slugs of the enterprises that the person owns. */
export async function enterprisesOwnedBy(context: Context, person: Person, all: Organization[]): Promise<string[]> {
  const slugs: string[] = [];
  for (const slug of new Set(all.flatMap(({ enterprise }) => enterprise?.slug ?? []))) {
    const organizations = all.filter(({ enterprise }) => enterprise?.slug === slug);
    if ((await governedBy(context, person, organizations)).length > 0) slugs.push(slug);
  }
  return slugs.sort();
}
