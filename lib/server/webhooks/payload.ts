import { z } from "zod";

const id = z.int().transform(BigInt);
const withId = z.object({ id }).nullish();

/** The fields that decide whether a delivery is stored, and under which job key. */
export const envelope = z.object({ action: z.unknown().optional(), installation: withId, repository: withId });

const inEnterprise = z.object({ enterprise: z.object({ id, slug: z.string().regex(/^[\w.-]+$/) }).optional() });

/** The field is optional, so its absence does not mean that there is no enterprise. */
export function enterpriseOf(payload: unknown) {
  return inEnterprise.safeParse(payload).data?.enterprise;
}
