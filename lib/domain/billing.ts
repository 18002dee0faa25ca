import type { EntityName } from "./memory.ts";
import type { AccountPolicy } from "./policy.ts";

export interface BillingEntity extends EntityName {
  id: bigint;
}

export interface Sponsored {
  id: bigint;
  login: string;
  defaultBillingType: string | null;
  defaultBillingId: bigint | null;
}

export interface BillingChoices {
  choices: BillingEntity[];
  /** The person's default, if it is still among the choices. */
  chosen: BillingEntity | null;
  /** Null for someone with several choices and no default. */
  active: BillingEntity | null;
}

/** Who can own this person's preferences: each organization, or its enterprise if that opted in, or else the person. */
export function billingChoicesOf(person: Sponsored, organizations: AccountPolicy[]): BillingChoices {
  const sponsors = organizations.map(({ id, login, enterprise }): BillingEntity => {
    if (enterprise?.ownsPreferences) return { type: "enterprise", id: enterprise.id, login: enterprise.slug };
    return { type: "organization", id, login };
  });
  const choices = [...new Map(sponsors.map((entity) => [`${entity.type} ${entity.id}`, entity])).values()];
  if (choices.length === 0) choices.push({ type: "user", id: person.id, login: person.login });
  const chosen = choices.find(({ type, id }) => type === person.defaultBillingType && id === person.defaultBillingId);
  return { choices, chosen: chosen ?? null, active: chosen ?? (choices.length === 1 ? (choices[0] ?? null) : null) };
}

export function nameOf({ type, login }: EntityName): EntityName {
  return { type, login };
}
