export type Limiter = <T>(task: () => Promise<T>) => Promise<T>;

/** A concurrency limit: runs at most `max` tasks at once, and queues the rest in order. */
export function createLimiter(max: number): Limiter {
  const waiting: (() => void)[] = [];
  let running = 0;
  return async (task) => {
    if (running < max) running++;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}
