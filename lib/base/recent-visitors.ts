import { LRUCache } from "lru-cache";
import type { Clock } from "./clock.ts";

export type RecentVisitors = ReturnType<typeof createRecentVisitors>;

/** Counts each place's distinct visitors in a sliding window, and keeps no more of them than the count needs. */
export function createRecentVisitors(clock: Clock, windowMs: number) {
  const places = new LRUCache<bigint, Map<bigint, number>>({ max: 50_000, memoMethod: () => new Map() });
  return {
    /** Records a visit, and tells whether the place has now had more than `count` visitors. */
    exceed(count: number, placeId: bigint, visitorId: bigint): boolean {
      const now = clock.now().getTime();
      // A Map keeps the order of insertion, so the oldest visit comes first.
      const visits = places.memo(placeId);
      visits.delete(visitorId);
      visits.set(visitorId, now);
      for (const [id, visitedAt] of visits) {
        if (visits.size <= count + 1 && visitedAt > now - windowMs) break;
        visits.delete(id);
      }
      return visits.size > count;
    },
  };
}
