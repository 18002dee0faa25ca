import { addDeliveryWeights, addUsage, type Matches, matchesThatGain } from "../../db/usage-queries.ts";
import { isMatch } from "../../domain/usage.ts";
import { deliveryWeights } from "../../domain/votes.ts";
import type { Context } from "../context.ts";
import { writeFacts } from "../facts/write-facts.ts";
import { refreshFactCache } from "../memories/open-cache.ts";

/** Short statements, so that requests get their turn on the embedded database's one connection. */
const BATCH_SIZE = 500;
const RAISED_AT_ONCE = 50;

/** Stores this server's counts, and raises the facts that matched. It never throws: unsaved counts wait for the next call. */
export function flushUsage(context: Context): Promise<void> {
  const report = (error: unknown) => context.log.warn({ error }, "usage could not be stored");
  return context.oneAtATime("usage", async () => {
    const matches: Matches = [];
    await context.usage
      .drain(BATCH_SIZE, async ({ memories, repositories }) => {
        await addUsage(context.db, memories, repositories);
        for (const { id, repositoryId, moment, deliveries } of memories)
          if (repositoryId && isMatch(moment)) matches.push({ id, repositoryId, deliveries });
      })
      .catch(report);
    if (matches.length > 0) await raiseMatched(context, matches).catch(report);
  });
}

async function raiseMatched(context: Context, matches: Matches): Promise<void> {
  const weights = deliveryWeights(context.clock.now());
  const gaining = await matchesThatGain(context.db, matches, weights);
  for (const id of new Set(gaining.flatMap(({ repositoryId }) => repositoryId ?? []))) {
    const own = gaining.filter(({ repositoryId }) => repositoryId === id);
    for (let start = 0; start < own.length; start += RAISED_AT_ONCE) {
      const batch = own.slice(start, start + RAISED_AT_ONCE);
      await writeFacts(context, BigInt(id), ({ tx }) => addDeliveryWeights(tx, batch, weights));
    }
    await refreshFactCache(context, BigInt(id));
  }
}
