import { IbidError } from "../../base/errors.ts";
import type { BillingEntity, Sponsorship } from "../../domain/billing.ts";
import type { EntityName } from "../../domain/memory.ts";

/**
 * The owner that an exported record names, among the person's present sponsors. The id outlasts a rename, and the
 * login a move to another GitHub. No other sponsor stands in, since that would hand it the first one's data.
 */
export function requireNamedSponsor({ choices }: Sponsorship, named: EntityName & { id?: number }): BillingEntity {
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
