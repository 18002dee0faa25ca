import { LRUCache } from "lru-cache";
import type { Clock } from "../../base/clock.ts";
import { IbidError } from "../../base/errors.ts";

const MINUTE_MS = 60_000;
/** A server adds to the shared count in this many batches per limit, so most requests need no query. */
const REPORTS_PER_LIMIT = 100;

/** Adds to a token's count for a minute since 1970, and returns the count over all servers. */
export type SharedCount = (tokenId: string, minute: number, count: number) => Promise<number>;

interface Usage {
  /** This server's own count, in a minute that starts with the token's request. */
  own: { count: number; until: number };
  /** The count over all servers, by wall-clock minute. */
  shared: { minute: number; reported: number; unreported: number };
}

/** Counts each token's requests, and refuses those past the limit. A limit of 0 is none. */
export function createRateLimit(limit: number, clock: Clock, share?: SharedCount): (tokenId: string) => void {
  const usages = new LRUCache<string, Usage>({ max: 100_000 });

  function usageOf(tokenId: string, now: number): Usage {
    const known = usages.get(tokenId);
    const minute = Math.floor(now / MINUTE_MS);
    const usage = {
      own: known && now < known.own.until ? known.own : { count: 0, until: now + MINUTE_MS },
      shared: known?.shared.minute === minute ? known.shared : { minute, reported: 0, unreported: 0 },
    };
    usages.set(tokenId, usage);
    return usage;
  }

  function report(tokenId: string, shared: Usage["shared"]): void {
    if (!share || ++shared.unreported < limit / REPORTS_PER_LIMIT) return;
    share(tokenId, shared.minute, shared.unreported).then(
      (total) => {
        shared.reported = Math.max(shared.reported, total);
      },
      // The request fails by itself if the database is down, and this server's own count still holds.
      () => {},
    );
    shared.unreported = 0;
  }

  return (tokenId) => {
    if (limit === 0) return;
    const now = clock.now().getTime();
    const { own, shared } = usageOf(tokenId, now);
    const blockedUntil = Math.max(
      own.count >= limit ? own.until : 0,
      shared.reported + shared.unreported >= limit ? (shared.minute + 1) * MINUTE_MS : 0,
    );
    if (blockedUntil > 0) {
      const retryAfterSeconds = Math.ceil((blockedUntil - now) / 1000);
      const detail = `This token is past the limit of ${limit} requests a minute. Wait ${retryAfterSeconds} s.`;
      throw new IbidError("rate_limited", detail, { retryAfterSeconds });
    }
    own.count++;
    report(tokenId, shared);
  };
}
