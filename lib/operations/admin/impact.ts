import { isDeepStrictEqual } from "node:util";
import { groupRepositoriesBySettings, type RepositorySettings } from "../../db/account-queries.ts";
import type { FactCount } from "../../db/cited-path-queries.ts";
import { countMemories } from "../../db/count-queries.ts";
import type { Account } from "../../db/generated/client.ts";
import { billingChoicesOf, type Sponsored } from "../../domain/billing.ts";
import { type AccountPolicy, anySituation, decide, type PersonPolicy } from "../../domain/policy.ts";
import { retentionOf } from "../../domain/retention.ts";
import type { Entity } from "../accounts/open-entity.ts";
import { listOrganizations, memberIdsOf, type Organization } from "../accounts/organizations.ts";
import type { Context } from "../context.ts";
import { holdingsOf } from "../repositories/open-scope.ts";
import { totalOf } from "./sensitive-facts.ts";

/** What a policy change would affect. A policy change never deletes anything. */
export interface Impact {
  repositories: number;
  /** Members whose preferences are switched on or off or get another owner, and the authors of the affected facts. */
  people: number;
  facts: number;
  preferences: number;
  /** If the sensitive paths change: the facts that cite a file which becomes sensitive, or no longer is. */
  sensitiveFacts?: { hidden: number; revealed: number };
  /** The organizations whose facts get another retention period, in days, whichever level causes it. */
  retention?: { organization: string; from: number; to: number }[];
}

/** The rows as they would be after the change. */
export interface Change {
  organization(organization: Organization): Organization;
  /** The ids of the repositories that their owner selects. */
  selected?: Set<bigint>;
  /** Facts that are affected even where the rest of their repository is not. */
  singleFacts?: FactCount[];
}

/** Compares the policy decision before and after, so a setting that a higher level overrides has no impact. */
export async function impactOnEntity(context: Context, entity: Entity, change: Change): Promise<Impact> {
  const owned = holdingsOf(entity, "preferences");
  const repositoryIds = await affectedRepositories(context, entity, change);
  const members = await affectedMembers(context, entity, change);
  const { namedMemories: preferences } = await countMemories(context.db, owned, context.clock.now(), [...members]);
  const retention = entity.organizations.flatMap((before) => {
    const [from, to] = [retentionOf(before).days, retentionOf(change.organization(before)).days];
    return from === to ? [] : { organization: before.login, from, to };
  });
  const impact = await impactOnRepositories(context, repositoryIds, members, change.singleFacts);
  return { ...impact, preferences, ...(retention.length > 0 && { retention }) };
}

type RepositoryPolicy = RepositorySettings & { name: string };

/** Repositories with the same settings get the same decision, so each group is evaluated once. */
async function affectedRepositories(context: Context, entity: Entity, change: Change): Promise<bigint[]> {
  const organizations = new Map(entity.organizations.map((organization) => [organization.id, organization]));
  const groups = await groupRepositoriesBySettings(context.db, [...organizations.keys()]);
  return groups.flatMap(({ ownerId, ids, ...columns }) => {
    const settings = { ...columns, name: "" };
    const before = organizations.get(ownerId) as Organization;
    const was = treatment(settings, before);
    const after = change.organization(before);
    const [ifSelected, ifNot] = [true, false].map(
      (selectedByOwner) => !isDeepStrictEqual(was, treatment({ ...settings, selectedByOwner }, after)),
    );
    return ids.filter((id) => ((change.selected?.has(id) ?? settings.selectedByOwner) ? ifSelected : ifNot));
  });
}

export async function impactOnRepositories(
  context: Context,
  ids: bigint[],
  members = new Set<bigint>(),
  singleFacts: FactCount[] = [],
): Promise<Impact> {
  const whole = new Set(ids);
  const elsewhere = singleFacts.filter(({ repositoryId }) => !whole.has(repositoryId));
  const people = new Set([...members, ...elsewhere.flatMap(({ authorId }) => authorId ?? [])]);
  const counts = await countMemories(context.db, { repositories: { ids } }, context.clock.now(), [...people]);
  return {
    repositories: whole.size + new Set(elsewhere.map(({ repositoryId }) => repositoryId)).size,
    people: people.size + counts.authors - counts.namedAuthors,
    facts: counts.memories + totalOf(elsewhere),
    preferences: 0,
  };
}

/** The effective policy for one repository's facts; null while they are off. */
export function treatment(repository: RepositoryPolicy, account: AccountPolicy & Pick<Account, "modelAllowed">) {
  if (decide("facts", { ...anySituation, repository: { ...repository, account } }).blocker) return null;
  const { requireApproval, checkConclusion, learningEnabled } = repository;
  const learning = learningEnabled && { model: account.modelAllowed };
  return [retentionOf(account).days, requireApproval, checkConclusion, learning];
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
  // Everyone else has the default settings.
  const where = { OR: [{ preferencesEnabled: false }, { defaultBillingId: { not: null } }] };
  const known = new Map((await context.db.user.findMany({ where })).map((user) => [user.id, user]));
  const affected = [...organizationsById].filter(([id, before]) => {
    const person = known.get(id) ?? newcomer;
    const after = before.map((each) => changed.get(each.id) ?? each);
    return outcome(person, before) !== outcome(person, after);
  });
  return new Set(affected.map(([id]) => id));
}

type Member = PersonPolicy & Sponsored;

/** The default settings, of a member who has never used Ibid. */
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
  const { active } = billingChoicesOf(person, organizations);
  return `${active?.type} ${active?.id}`;
}
