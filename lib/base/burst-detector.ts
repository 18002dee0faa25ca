const BURST_SIZE = 8;
const COOLDOWN_MS = 500;

/** Detects bursts: `isOn` is true for a short time after many counted calls ran concurrently. */
export function createBurstDetector() {
  let inFlight = 0;
  let endsAt = 0;
  return {
    isOn: () => performance.now() < endsAt,
    async count<T>(work: () => Promise<T>): Promise<T> {
      if (++inFlight >= BURST_SIZE) endsAt = performance.now() + COOLDOWN_MS;
      try {
        return await work();
      } finally {
        inFlight--;
      }
    },
  };
}
