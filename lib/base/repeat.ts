import { setTimeout as delay } from "node:timers/promises";

/** Runs a task that never throws, again and again with a rest before each run. Stopping waits for the run under way. */
export function repeat(restMs: number, task: (stopped: AbortSignal) => Promise<unknown>): () => Promise<void> {
  const stopper = new AbortController();
  const { signal } = stopper;
  const loop = (async () => {
    while (await delay(restMs, true, { signal, ref: false }).catch(() => false)) await task(signal);
  })();
  return () => {
    stopper.abort();
    return loop;
  };
}
