import { isDeepStrictEqual } from "node:util";
import type { Account, Repository as RepositoryRow, User } from "../../db/generated/client.ts";
import { sponsorshipOf } from "../../domain/billing.ts";
import { type AccountPolicy, anySituation, decide } from "../../domain/policy.ts";
import { retentionOf } from "../../domain/retention.ts";
import type { Context } from "../context.ts";
import type { Entity } from "../entities/open-entity.ts";
import { memoriesOf, unexpired } from "../entities/open-scope.ts";
import { listOrganizations, memberIdsOf, type Organization } from "../entities/organizations.ts";

/** What a change of policy would treat differently. Nothing is ever deleted by one. */
export interface Impact {
  repositories: number;
  /** Members whose preferences it switches or gives another owner, and the authors of the facts. */
  people: number;
  facts: number;
  preferences: number;
}

/** The rows as they would be after the change. */
export interface Change {
  organization(organization: Organization): Organization;
  repository?(repository: RepositoryRow): RepositoryRow;
}

/** Asks the policy function before and after, so a setting that a higher level overrides counts for nothing. */
export async function impactOnEntity(context: Context, entity: Entity, change: Change): Promise<Impact> {
  const repositoryIds: bigint[] = [];
  for (const before of entity.organizations) {
    const after = change.organization(before);
    for (const row of await context.db.repository.findMany({ where: { ownerId: before.id, slug: { not: null } } })) {
      const [was, willBe] = [treatment(row, before), treatment(change.repository?.(row) ?? row, after)];
      if (!isDeepStrictEqual(was, willBe)) repositoryIds.push(row.id);
    }
  }
  const members = await affectedMembers(context, entity, change);
  const owned = await context.db.memory.groupBy({
    by: ["authorId"],
    where: { AND: [memoriesOf(entity, "preferences"), unexpired(context)] },
    _count: true,
  });
  const affected = owned.filter(({ authorId }) => members.has(authorId as bigint));
  const preferences = affected.reduce((sum, { _count }) => sum + _count, 0);
  return { ...(await impactOnRepositories(context, repositoryIds, members)), preferences };
}

export async function impactOnRepositories(
  context: Context,
  ids: bigint[],
  members = new Set<bigint>(),
): Promise<Impact> {
  const authors = await context.db.$queryRaw<{ id: bigint | null; count: number }[]>`
    SELECT "authorId" AS id, count(*)::int AS count FROM "Memory"
    WHERE "repositoryId" = ANY(${ids}::bigint[]) AND "expiresAt" > ${context.clock.now()} GROUP BY 1`;
  return {
    repositories: ids.length,
    people: new Set([...members, ...authors.flatMap(({ id }) => id ?? [])]).size,
    facts: authors.reduce((sum, { count }) => sum + count, 0),
    preferences: 0,
  };
}

/** All that policy says about one repository's facts; null while they are off. */
export function treatment(
  repository: RepositoryRow,
  account: AccountPolicy & Pick<Account, "sensitivePaths" | "modelAllowed">,
) {
  if (decide("facts", { ...anySituation, repository: { ...repository, account } }).blocker) return null;
  const { requireApproval, checkConclusion, learningEnabled } = repository;
  const learning = learningEnabled && { model: account.modelAllowed };
  return [retentionOf(account).days, account.sensitivePaths, requireApproval, checkConclusion, learning];
}

async function affectedMembers(context: Context, entity: Entity, change: Change): Promise<Set<bigint>> {
  const changed = new Map(entity.organizations.map((before) => [before.id, change.organization(before)]));
  const isSame = (before: Organization) =>
    outcome(newcomer, [before]) === outcome(newcomer, [change.organization(before)]);
  if (entity.organizations.every(isSame)) return new Set();

  const organizationsById = new Map<bigint, Organization[]>();
  for (const organization of await listOrganizations(context)) {
    for (const id of await memberIdsOf(context, organization)) {
      organizationsById.set(id, [...(organizationsById.get(id) ?? []), organization]);
    }
  }
  const known = new Map((await context.db.user.findMany()).map((user) => [user.id, user]));
  const affected = [...organizationsById].filter(([id, before]) => {
    const person = known.get(id) ?? newcomer;
    return (
      outcome(person, before) !==
      outcome(
        person,
        before.map((each) => changed.get(each.id) ?? each),
      )
    );
  });
  return new Set(affected.map(([id]) => id));
}

type Member = Pick<
  User,
  "id" | "login" | "preferencesEnabled" | "factsEnabled" | "defaultBillingType" | "defaultBillingId"
>;

/** A member who has never used Ibid. */
export const newcomer: Member = {
  id: 0n,
  login: "",
  preferencesEnabled: true,
  factsEnabled: true,
  defaultBillingType: null,
  defaultBillingId: null,
};

function outcome(person: Member, organizations: Organization[]): string {
  if (decide("preferences", { ...anySituation, person, organizations }).blocker) return "off";
  const { active } = sponsorshipOf(person, organizations);
  return `${active?.type} ${active?.id}`;
}
