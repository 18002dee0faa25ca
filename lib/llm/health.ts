import type { Clock } from "../base/clock.ts";
import { type ModelError, RefusedAnswer } from "./provider.ts";

const FAILURES_BEFORE_COOLDOWN = 3;
const COOLDOWN_MS = 5 * 60_000;

export type ModelHealth = ReturnType<typeof createModelHealth>;

/** A circuit breaker for this process's model calls. It is keyed by `chosenAt`, so a new choice of model resets it. */
export function createModelHealth(clock: Clock) {
  let latest: { chosenAt: number; at: Date; problem: string | null; failures: number } | undefined;
  const latestOf = (chosenAt: Date) => (latest?.chosenAt === chosenAt.getTime() ? latest : undefined);
  return {
    record(chosenAt: Date, fault?: ModelError) {
      // A refused answer does not count as a failure, or a few odd comments could pause the model for everyone.
      const hasFailed = fault && !(fault instanceof RefusedAnswer);
      const failures = hasFailed ? (latestOf(chosenAt)?.failures ?? 0) + 1 : 0;
      latest = { chosenAt: chosenAt.getTime(), at: clock.now(), problem: fault?.message ?? null, failures };
    },
    lastCall(chosenAt: Date) {
      const call = latestOf(chosenAt);
      return call ? { at: call.at, problem: call.problem } : null;
    },
    restsUntil(chosenAt: Date) {
      const call = latestOf(chosenAt);
      if (!call || call.failures < FAILURES_BEFORE_COOLDOWN) return null;
      const until = new Date(call.at.getTime() + COOLDOWN_MS);
      return until > clock.now() ? until : null;
    },
  };
}
