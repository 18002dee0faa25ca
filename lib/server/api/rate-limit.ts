import type { Clock } from "../../base/clock.ts";
import { IbidError } from "../../base/errors.ts";

const MINUTE_MS = 60_000;

/** Counts each token's requests to this process, minute by minute. A limit of 0 is none. */
export function createRateLimit(requestsPerMinute: number, clock: Clock): (tokenId: string) => void {
  const counts = new Map<string, number>();
  let windowEnd = 0;
  return (tokenId) => {
    if (requestsPerMinute === 0) return;
    const now = clock.now().getTime();
    if (now >= windowEnd) {
      counts.clear();
      windowEnd = now + MINUTE_MS;
    }
    const count = (counts.get(tokenId) ?? 0) + 1;
    counts.set(tokenId, count);
    if (count <= requestsPerMinute) return;
    const retryAfterSeconds = Math.ceil((windowEnd - now) / 1000);
    const detail = `This token is past the limit of ${requestsPerMinute} requests a minute. Wait ${retryAfterSeconds} s.`;
    throw new IbidError("rate_limited", detail, { retryAfterSeconds });
  };
}
