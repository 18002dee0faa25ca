import { IbidError } from "../../base/errors.ts";
import type { PersonActor, PersonSettings } from "../../domain/access.ts";
import { type BillingChoices, type BillingEntity, billingChoicesOf } from "../../domain/billing.ts";
import type { EntityName } from "../../domain/memory.ts";
import { anySituation, chooseFirst, decide, type PolicyResult } from "../../domain/policy.ts";
import type { Context } from "../context.ts";
import { listOrganizations, type Organization, organizationsOf } from "./organizations.ts";

/** A person's settings, with their organizations and billing entities according to GitHub. */
export interface Standing extends BillingChoices {
  person: PersonSettings;
  organizations: Organization[];
  mustChooseBillingAt?: string;
}

export async function loadPerson(context: Context, actor: PersonActor): Promise<PersonSettings> {
  return actor.known?.person ?? context.db.user.findUniqueOrThrow({ where: { id: actor.userId } });
}

export async function standingOf(context: Context, actor: PersonActor): Promise<Standing> {
  const version = actor.known?.directoryVersion;
  const all = await context.recent(`organizations ${version}`, () => listOrganizations(context), version === undefined);
  const person = await loadPerson(context, actor);
  const organizations = await organizationsOf(context, actor, all);
  const billing = billingChoicesOf(person, organizations);
  return { person, organizations, ...billing, mustChooseBillingAt: billing.active ? undefined : context.publicUrl };
}

export function ruleOnPreferences(standing: Standing, surface: string | null): PolicyResult {
  const { person, organizations, mustChooseBillingAt } = standing;
  return decide("preferences", { ...anySituation, person, organizations, surface, mustChooseBillingAt });
}

export function requireBillingEntity(context: Context, { active }: Standing): BillingEntity {
  if (active) return active;
  throw new IbidError("billing_entity_required", chooseFirst(context.publicUrl));
}

/**
 * Finds a record's billing entity among the person's current ones, by id (survives a rename) or login (survives a move
 * to another GitHub). There is no fallback, which would give one entity another's data.
 */
export function requireNamedSponsor({ choices }: BillingChoices, named: EntityName & { id?: number }): BillingEntity {
  const ofType = choices.filter(({ type }) => type === named.type);
  const sponsor =
    ofType.find(({ id }) => `${id}` === `${named.id}`) ??
    ofType.find(({ login }) => login.toLowerCase() === named.login.toLowerCase());
  if (sponsor) return sponsor;
  throw new IbidError(
    "invalid_request",
    `It belongs to the ${named.type} ${named.login}, which is not among your billing entities now. To give it to your present one, remove "billingEntity" from this record and import the file again.`,
  );
}
