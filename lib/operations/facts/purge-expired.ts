import { addDays } from "../../base/clock.ts";
import type { Context } from "../context.ts";
import { removeFacts, writeFacts } from "./write-facts.ts";

const BATCH_SIZE = 500;
/** GitHub redelivers for three days, so an id is needed no longer than that. */
const DELIVERY_DAYS = 7;

/** What has expired is already gone from every answer; this takes it out of the database. */
export async function purgeExpired(context: Context): Promise<void> {
  const now = context.clock.now();
  const expired = { expiresAt: { lte: now } };
  for (const { repositoryId } of await context.db.memory.groupBy({ by: ["repositoryId"], where: expired })) {
    if (repositoryId === null) continue;
    const removeBatch = () =>
      writeFacts(context, repositoryId, async ({ tx, recheck }) => {
        const removed = await removeFacts(tx, repositoryId, expired, BATCH_SIZE);
        await recheck(removed);
        return removed;
      });
    while ((await removeBatch()).length === BATCH_SIZE);
  }
  await context.db.token.deleteMany({ where: expired });
  await context.db.delivery.deleteMany({
    where: { state: { not: "waiting" }, receivedAt: { lt: addDays(now, -DELIVERY_DAYS) } },
  });
}
