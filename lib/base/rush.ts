const CROWD = 8;
const LINGER_MS = 500;

/** Tells whether many calls have just been under way at once. */
export function createRush() {
  let underWay = 0;
  let endsAt = 0;
  return {
    isOn: () => performance.now() < endsAt,
    async count<T>(work: () => Promise<T>): Promise<T> {
      if (++underWay >= CROWD) endsAt = performance.now() + LINGER_MS;
      try {
        return await work();
      } finally {
        underWay--;
      }
    },
  };
}
