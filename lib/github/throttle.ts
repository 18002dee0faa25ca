import { setTimeout as delay } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type Clock, systemClock } from "../base/clock.ts";
import { IbidError } from "../base/errors.ts";
import { mustWait, waitAskedBy } from "./failures.ts";

export interface Pace {
  clock: Clock;
  /** For each installation; 0 for no limit. */
  writes: { perMinute: number; perHour: number };
}

/** A query is a read through GraphQL, which has a limit of its own. */
export type RequestKind = "read" | "query" | "write" | "other";

/** One caller's standing with GitHub, as far as this process knows. */
interface Lane {
  underWay: number;
  waiting: Set<() => void>;
  pausedUntil: { rest: number; graphql: number };
  writtenAt: number[];
}

export const defaultPace: Pace = { clock: systemClock, writes: { perMinute: 80, perHour: 500 } };

const AT_ONCE = 100;
const TURN_TIMEOUT_MS = 10_000;
/** So short a wait is less trouble than a refusal. */
const SAT_OUT_MS = 2000;

export function createThrottle({ clock, writes }: Pace) {
  const lanes = new LRUCache<string, Lane>({
    max: 20_000,
    memoMethod: () => ({ underWay: 0, waiting: new Set(), pausedUntil: { rest: 0, graphql: 0 }, writtenAt: [] }),
  });
  const now = () => clock.now().getTime();
  const apiOf = (kind: RequestKind) => (kind === "query" ? "graphql" : "rest");

  function waitMs({ pausedUntil, writtenAt }: Lane, kind: RequestKind): number {
    const freeAt = (limit: number, windowMs: number) =>
      kind === "write" && limit > 0 ? (writtenAt.at(-limit) ?? 0) + windowMs : 0;
    const ends = [pausedUntil[apiOf(kind)], freeAt(writes.perMinute, 60_000), freeAt(writes.perHour, 3_600_000)];
    return Math.max(0, Math.max(...ends) - now());
  }

  return {
    secondsToWait: (caller: string, kind: RequestKind) => Math.ceil(waitMs(lanes.memo(caller), kind) / 1000),

    /** Refuses, and sends nothing, for as long as GitHub has asked this caller to wait. */
    async run<Answer>(caller: string, kind: RequestKind, request: () => Promise<Answer>): Promise<Answer> {
      const lane = lanes.memo(caller);
      // A write goes now or not at all: if it lingered, its job might meanwhile be handed to another server.
      if (kind === "write" && lane.underWay >= AT_ONCE) throw mustWait(1);
      await takeTurn(lane);
      try {
        const deadline = now() + (kind === "write" ? 0 : SAT_OUT_MS);
        for (let ms = waitMs(lane, kind); ms > 0; ms = waitMs(lane, kind)) {
          if (now() + ms > deadline) throw mustWait(Math.ceil(ms / 1000));
          await delay(ms);
        }
        if (kind === "write" && lane.writtenAt.push(now()) > Math.max(writes.perMinute, writes.perHour))
          lane.writtenAt.shift();
        return await request().catch((error) => {
          const api = apiOf(kind);
          const seconds = waitAskedBy(error);
          if (seconds) lane.pausedUntil[api] = Math.max(lane.pausedUntil[api], now() + seconds * 1000);
          throw error;
        });
      } finally {
        const [next] = lane.waiting;
        if (next) next();
        else lane.underWay--;
      }
    },
  };
}

async function takeTurn(lane: Lane): Promise<void> {
  if (lane.underWay < AT_ONCE) {
    lane.underWay++;
    return;
  }
  await new Promise<void>((resolve, reject) => {
    const begin = () => {
      clearTimeout(timer);
      lane.waiting.delete(begin);
      resolve();
    };
    const timer = setTimeout(() => {
      lane.waiting.delete(begin);
      reject(new IbidError("github_unavailable", "GitHub is slow to answer. Try again shortly."));
    }, TURN_TIMEOUT_MS);
    lane.waiting.add(begin);
  });
}
