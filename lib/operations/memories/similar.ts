import type { StoreAnswer } from "../../domain/memory.ts";
import type { CachedMemory } from "./memory-cache.ts";
import type { MemoryRow } from "./memory-row.ts";
import type { RecallView } from "./recall-view.ts";

const MAX_SIMILAR = 5;

/** The memories that are similar to a new one and that it does not replace, for the store's answer. */
export async function similarTo(recallView: RecallView, stored: MemoryRow): Promise<StoreAnswer["similar"]> {
  const isOther = (item: CachedMemory) =>
    recallView.holds(item) &&
    (item.row.state === "active" || item.row.state === "suggested") &&
    item.id !== stored.id &&
    !stored.replacesIds.includes(item.id);
  const paths = stored.placements.flatMap((placement) => placement?.path ?? []);
  const similar = await Promise.all(
    recallView.cache.index.similarTo({ ...stored, paths }, isOther, MAX_SIMILAR).map(async ({ item, relation }) => {
      const examined = await recallView.examine(item);
      return examined && relation !== "different" ? { ...(await examined.view({})), relation } : [];
    }),
  );
  return similar.flat();
}
