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
 * Stores a delivery and its job in one transaction, once for each id. It raises the cache versions there too, so the
 * next request sees the event even if the job is delayed.
 */
export async function acceptDelivery(context: Context, delivery: IncomingDelivery): Promise<void> {
  const { body, repositoryId, movesRefs, ...columns } = delivery;
  const { id, installationId, enterprise } = columns;
  const row = {
    ...columns,
    sealedBody: context.keyring.seal(body),
    receivedAt: context.clock.now(),
    jobKey: repositoryId ? `repository ${repositoryId}` : `installation ${installationId}`,
    movesRefsOf: movesRefs ? repositoryId : undefined,
  };
  // Goes ahead of jobs, since GitHub times out after ten seconds and does not retry.
  const stored = await context.queue.aheadOfJobs(() => context.hot.storeDelivery(row));
  context.queue.wake("delivery");
  // Skipped for redeliveries, which may be days old and name an enterprise that the organization has left.
  if (stored === "other enterprise" && installationId && enterprise && !(await firstSentAt(context, id)))
    await linkEnterprise(context, installationId, enterprise);
}
