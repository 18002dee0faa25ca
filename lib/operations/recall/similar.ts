import type { StoreAnswer } from "../../domain/memory.ts";
import type { MemoryRow } from "../memories/memory-row.ts";
import type { Desk } from "./desk.ts";
import type { Shelved } from "./shelf.ts";

const MAX_SIMILAR = 5;

/** What a memory that was just stored may have been meant to replace, and does not. */
export async function similarTo(desk: Desk, stored: MemoryRow): Promise<StoreAnswer["similar"]> {
  const isOther = (item: Shelved) =>
    desk.holds(item) &&
    (item.row.state === "active" || item.row.state === "suggested") &&
    item.id !== stored.id &&
    !stored.replacesIds.includes(item.id);
  const paths = stored.placements.flatMap((placement) => placement?.path ?? []);
  const similar = await Promise.all(
    desk.shelf.index.similarTo({ ...stored, paths }, isOther, MAX_SIMILAR).map(async ({ item, relation }) => {
      const examined = await desk.examine(item);
      return examined && relation !== "different" ? { ...(await examined.view()), relation } : [];
    }),
  );
  return similar.flat();
}
