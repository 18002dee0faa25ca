import { setTimeout as delay } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type Clock, systemClock } from "../base/clock.ts";
import { IbidError } from "../base/errors.ts";
import { mustWait, retryAfterOf } from "./failures.ts";

export interface ThrottleOptions {
  clock: Clock;
  /** For each installation; 0 for no limit. */
  writes: { perMinute: number; perHour: number };
}

/** A query is a read through GraphQL, which has a limit of its own. */
export type RequestKind = "read" | "query" | "write" | "other";

/** One caller's concurrency and rate limits, as far as this process knows them. */
interface CallerState {
  inFlight: number;
  waiting: Set<() => void>;
  pausedUntil: { rest: number; graphql: number };
  writtenAt: number[];
}

export const defaultThrottleOptions: ThrottleOptions = { clock: systemClock, writes: { perMinute: 80, perHour: 500 } };

const MAX_IN_FLIGHT = 100;
const SLOT_TIMEOUT_MS = 10_000;
/** A read waits out a rate limit up to this long, instead of failing. */
const MAX_WAIT_MS = 2000;

export function createThrottle({ clock, writes }: ThrottleOptions) {
  const states = new LRUCache<string, CallerState>({
    max: 20_000,
    memoMethod: () => ({ inFlight: 0, waiting: new Set(), pausedUntil: { rest: 0, graphql: 0 }, writtenAt: [] }),
  });
  const now = () => clock.now().getTime();
  const apiOf = (kind: RequestKind) => (kind === "query" ? "graphql" : "rest");

  function waitMs({ pausedUntil, writtenAt }: CallerState, kind: RequestKind): number {
    const freeAt = (limit: number, windowMs: number) =>
      kind === "write" && limit > 0 ? (writtenAt.at(-limit) ?? 0) + windowMs : 0;
    const ends = [pausedUntil[apiOf(kind)], freeAt(writes.perMinute, 60_000), freeAt(writes.perHour, 3_600_000)];
    return Math.max(0, Math.max(...ends) - now());
  }

  return {
    secondsToWait: (caller: string, kind: RequestKind) => Math.ceil(waitMs(states.memo(caller), kind) / 1000),

    /** Refuses, and sends nothing, for as long as GitHub has asked this caller to wait. */
    async run<Answer>(caller: string, kind: RequestKind, request: () => Promise<Answer>): Promise<Answer> {
      const state = states.memo(caller);
      // A write goes now or not at all: if it lingered, its job might meanwhile be handed to another server.
      if (kind === "write" && state.inFlight >= MAX_IN_FLIGHT) throw mustWait(1);
      await acquireSlot(state);
      try {
        const deadline = now() + (kind === "write" ? 0 : MAX_WAIT_MS);
        for (let ms = waitMs(state, kind); ms > 0; ms = waitMs(state, kind)) {
          if (now() + ms > deadline) throw mustWait(Math.ceil(ms / 1000));
          await delay(ms);
        }
        if (kind === "write" && state.writtenAt.push(now()) > Math.max(writes.perMinute, writes.perHour))
          state.writtenAt.shift();
        return await request().catch((error) => {
          const api = apiOf(kind);
          const seconds = retryAfterOf(error);
          if (seconds) state.pausedUntil[api] = Math.max(state.pausedUntil[api], now() + seconds * 1000);
          throw error;
        });
      } finally {
        const [next] = state.waiting;
        if (next) next();
        else state.inFlight--;
      }
    },
  };
}

async function acquireSlot(state: CallerState): Promise<void> {
  if (state.inFlight < MAX_IN_FLIGHT) {
    state.inFlight++;
    return;
  }
  await new Promise<void>((resolve, reject) => {
    const begin = () => {
      clearTimeout(timer);
      state.waiting.delete(begin);
      resolve();
    };
    const timer = setTimeout(() => {
      state.waiting.delete(begin);
      reject(new IbidError("github_unavailable", "GitHub is slow to answer. Try again shortly."));
    }, SLOT_TIMEOUT_MS);
    state.waiting.add(begin);
  });
}
