import type { Person } from "../../github/people.ts";
import type { Context } from "../context.ts";
import { type Organization, stampOf } from "./organizations.ts";

/**
 * The enterprise's organizations that this person governs; empty if they are not its owner. An organization can change
 * enterprise without a webhook, so GitHub is asked about each, and a majority must name the person.
 */
export async function governedBy(
  context: Context,
  person: Person,
  organizations: Organization[],
  bypassCache = false,
): Promise<Organization[]> {
  const answers = await Promise.all(organizations.map((organization) => askOwners(context, organization, bypassCache)));
  const named = organizations.filter((organization, index) => {
    const owners = answers[index];
    if (owners !== "untold") return owners !== "left" && owners?.includes(person.userId);
    return context.enterpriseOwners.includes(`${organization.enterprise?.slug}:${person.login}`.toLowerCase());
  });
  const dissenting = answers.filter((owners) => Array.isArray(owners) && !owners.includes(person.userId));
  return named.length > dissenting.length ? named : [];
}

function askOwners(context: Context, organization: Organization, bypassCache: boolean) {
  const { id, enterpriseId, enterpriseConfirmed } = organization;
  const save = (data: object) => context.db.account.updateMany({ where: { id, enterpriseId }, data });
  const ask = async (): Promise<bigint[] | "untold" | "left"> => {
    const owners = await context.github.enterpriseOwnerIds(organization);
    if (owners?.length) {
      if (!enterpriseConfirmed) await save({ enterpriseConfirmed: true });
      return owners;
    }
    // An empty owner list that was never confirmed may only mean that the App lacks the permission to read it.
    if (!owners || !enterpriseConfirmed) return "untold";
    await save({ enterpriseId: null, enterpriseConfirmed: false, selectedByEnterprise: false });
    return "left";
  };
  return context.recent(`enterprise owners ${stampOf(organization)} ${enterpriseId}`, ask, bypassCache);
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
