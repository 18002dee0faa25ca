import { setTimeout as delay } from "node:timers/promises";

/** Runs a task, which must not throw, after each interval. The returned stop function waits for the current run. */
export function repeat(intervalMs: number, task: (stopped: AbortSignal) => Promise<unknown>): () => Promise<void> {
  const stopper = new AbortController();
  const { signal } = stopper;
  const loop = (async () => {
    while (await delay(intervalMs, true, { signal, ref: false }).catch(() => false)) await task(signal);
  })();
  return () => {
    stopper.abort();
    return loop;
  };
}
