import type { BillingEntity } from "../../domain/billing.ts";
import { nameOf } from "../../domain/billing.ts";
import type { Context } from "../context.ts";
import { type CachedMemory, isInUse } from "../memories/memory-cache.ts";
import { opener, openPreferenceCache } from "../memories/open-cache.ts";
import type { RecallView } from "../memories/recall-view.ts";
import { presentPreference } from "./preference.ts";

export async function recallViewOfPreferences(
  context: Context,
  person: { id: bigint; preferencesVersion: number },
  owner: BillingEntity,
): Promise<RecallView> {
  const cache = await openPreferenceCache(context, person);
  const open = opener(context, cache);
  const now = context.clock.now().getTime();
  const holds = ({ row, expiresAt }: CachedMemory) =>
    expiresAt > now && row.billingType === owner.type && row.billingId === owner.id;
  const mayRecall = (item: CachedMemory) => holds(item) && isInUse(item, now);
  return {
    cache,
    holds,
    mayRecall,
    countLikely: ({ count }) => count(({ likely }) => likely),
    async examine(item) {
      const memory = (await open(item))?.memory;
      if (!memory) return null;
      const view = () => presentPreference(context, memory, nameOf(owner));
      return { memory, verification: { verdict: "unanchored", placements: [] }, withheld: !mayRecall(item), view };
    },
  };
}
