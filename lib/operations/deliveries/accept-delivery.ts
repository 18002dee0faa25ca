import type { Context } from "../context.ts";
import { type EnterpriseName, linkEnterprise } from "../entities/link-enterprise.ts";

export interface IncomingDelivery {
  id: string;
  event: string;
  body: Uint8Array;
  installationId: bigint | undefined;
  repositoryId: bigint | undefined;
  enterprise: EnterpriseName | undefined;
  movesRefs: boolean;
  changesAccess: boolean;
}

/**
 * Stores a delivery and its job together, once for each id, before it is acknowledged. What the event outdates is
 * marked in the same transaction, so that the very next request sees it, however long the job waits.
 */
export async function acceptDelivery(context: Context, delivery: IncomingDelivery): Promise<void> {
  const { id, event, installationId, repositoryId } = delivery;
  const fields = {
    event,
    state: "waiting",
    sealedBody: context.keyring.seal(delivery.body),
    receivedAt: context.clock.now(),
  } as const;
  const isNews = await context.db.$transaction(async (tx) => {
    const isNew = (await tx.delivery.createMany({ data: { id, ...fields }, skipDuplicates: true })).count > 0;
    // One that was given up gets another chance when GitHub delivers it again.
    if (!isNew && (await tx.delivery.updateMany({ where: { id, state: "failed" }, data: fields })).count === 0)
      return false;
    await context.queue.add(
      tx,
      "delivery",
      repositoryId ? `repository ${repositoryId}` : `installation ${installationId}`,
      { deliveryId: id },
    );
    if (delivery.changesAccess && installationId) {
      await tx.account.updateMany({ where: { installationId }, data: { accessVersion: { increment: 1 } } });
    }
    if (delivery.movesRefs && repositoryId) {
      await tx.repository.updateMany({ where: { id: repositoryId }, data: { refsVersion: { increment: 1 } } });
    }
    return true;
  });
  context.queue.wake("delivery");
  // A repeat may be days old, and name an enterprise that the organization has since left.
  if (isNews && installationId && delivery.enterprise)
    await linkEnterprise(context, installationId, delivery.enterprise);
}
