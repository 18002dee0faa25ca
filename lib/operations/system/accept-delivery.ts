import { type EnterpriseName, linkEnterprise } from "../accounts/link-enterprise.ts";
import type { Context } from "../context.ts";
import { firstSentAt } from "./first-sent-at.ts";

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
  const { id, event, installationId, repositoryId, changesAccess, enterprise } = delivery;
  const row = {
    id,
    event,
    sealedBody: context.keyring.seal(delivery.body),
    receivedAt: context.clock.now(),
    jobKey: repositoryId ? `repository ${repositoryId}` : `installation ${installationId}`,
    installationId,
    changesAccess,
    movesRefsOf: delivery.movesRefs ? repositoryId : undefined,
    enterprise,
  };
  // GitHub waits ten seconds and never tries again.
  const stored = await context.queue.aheadOfJobs(() => context.hot.storeDelivery(row));
  context.queue.wake("delivery");
  // Not for a repeat or a late one, which may be days old, and name an enterprise that the organization has since left.
  if (stored === "other enterprise" && installationId && enterprise && !(await firstSentAt(context, id)))
    await linkEnterprise(context, installationId, enterprise);
}
