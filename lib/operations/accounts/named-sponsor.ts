import { IbidError } from "../../base/errors.ts";
import type { BillingChoices, BillingEntity } from "../../domain/billing.ts";
import type { EntityName } from "../../domain/memory.ts";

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
