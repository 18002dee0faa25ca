import { type IbidError, isIbidError } from "../../base/errors.ts";
import { loadPeople, savePeople } from "../../db/people-queries.ts";
import { unlessUnavailable } from "../../github/failures.ts";
import type { Person } from "../../github/people.ts";
import type { Context } from "../context.ts";
import { type Organization, stampOf } from "./organizations.ts";

interface Answer {
  /** `untold` where GitHub does not let the App see them, and `left` for an organization that is in no enterprise now. */
  owners: bigint[] | "untold" | "left";
  /** Set if GitHub did not answer, and the owners are the last known. */
  failure?: IbidError;
}

/**
 * The enterprise's organizations that this person governs; empty if they are not its owner. An organization can change
 * enterprise without a webhook, so GitHub is asked about each, and a majority must name the person. A last known answer
 * can count against them, but never for them.
 */
export async function governedBy(
  context: Context,
  person: Person,
  organizations: Organization[],
  bypassCache = false,
): Promise<Organization[]> {
  const votes = await Promise.all(
    organizations.map(async (organization) => {
      const { owners, failure } = await askOwners(context, organization, bypassCache);
      const configured = `${organization.enterprise?.slug}:${person.login}`.toLowerCase();
      const names = Array.isArray(owners)
        ? owners.includes(person.userId)
        : owners === "untold" && context.enterpriseOwners.includes(configured);
      return { organization, failure, names, dissents: Array.isArray(owners) && !names };
    }),
  );
  const answered = votes.filter(({ failure }) => !failure);
  const support = answered.filter(({ names }) => names).length;
  const dissentOf = (some: typeof votes) => some.filter(({ dissents }) => dissents).length;
  if (support > dissentOf(votes)) return votes.flatMap(({ names, organization }) => (names ? organization : []));
  const failures = votes.flatMap(({ failure }) => failure ?? []);
  // The missing answers could have decided it.
  if (support + failures.length > dissentOf(answered)) throw failures[0];
  return [];
}

function askOwners(context: Context, organization: Organization, bypassCache: boolean): Promise<Answer> {
  const { db } = context;
  const { id, enterpriseId, enterpriseConfirmed } = organization;
  const save = (data: object) => db.account.updateMany({ where: { id, enterpriseId }, data });
  const ask = async (): Promise<Answer> => {
    const owners = await context.github.enterpriseOwnerIds(organization);
    if (owners?.length) {
      if (!enterpriseConfirmed) await save({ enterpriseConfirmed: true });
      await savePeople(db, id, "enterpriseOwners", owners);
      return { owners };
    }
    // An empty owner list that was never confirmed may only mean that the App lacks the permission to read it.
    if (!owners || !enterpriseConfirmed) return { owners: "untold" };
    await save({ enterpriseId: null, enterpriseConfirmed: false, selectedByEnterprise: false });
    return { owners: "left" };
  };
  return context
    .recent(`enterprise owners ${stampOf(organization)} ${enterpriseId}`, ask, bypassCache)
    .catch(async (failure) => {
      if (!isIbidError(failure, "github_unavailable")) throw failure;
      const lastKnown = enterpriseConfirmed ? await loadPeople(db, id, "enterpriseOwners") : undefined;
      return { owners: lastKnown ?? "untold", failure };
    });
}

/** The slugs of the enterprises that GitHub now confirms the person to own. */
export async function enterprisesOwnedBy(
  context: Context,
  person: Person,
  all: Organization[],
  tolerate = unlessUnavailable,
): Promise<string[]> {
  const slugs: string[] = [];
  for (const slug of new Set(all.flatMap(({ enterprise }) => enterprise?.slug ?? []))) {
    const organizations = all.filter(({ enterprise }) => enterprise?.slug === slug);
    if ((await tolerate(governedBy(context, person, organizations)))?.length) slugs.push(slug);
  }
  return slugs.sort();
}
