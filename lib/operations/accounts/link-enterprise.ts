import { releaseSlug } from "../../db/account-queries.ts";
import type { Context } from "../context.ts";

export interface EnterpriseName {
  id: bigint;
  slug: string;
}

/**
 * Webhooks are the only source of an organization's enterprise. Jobs pass `unlinkedOnly`, since they may run after
 * newer events.
 */
export async function linkEnterprise(
  context: Context,
  installationId: bigint,
  { id, slug }: EnterpriseName,
  unlinkedOnly = false,
): Promise<void> {
  const account = await context.db.account.findUnique({ where: { installationId }, include: { enterprise: true } });
  if (account?.type !== "organization" || (unlinkedOnly && account.enterprise)) return;
  if (account.enterprise?.id === id && account.enterprise.slug === slug) return;
  await context.db.$transaction(async (tx) => {
    await releaseSlug(tx, slug, id);
    await tx.enterprise.createMany({ data: { id, slug }, skipDuplicates: true });
    await tx.enterprise.update({ where: { id }, data: { slug } });
    if (account.enterpriseId === id) return;
    const data = { enterpriseId: id, enterpriseConfirmed: false, selectedByEnterprise: false };
    await tx.account.update({ where: { id: account.id }, data });
  });
}
