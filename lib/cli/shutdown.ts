/** Less than the 30 seconds after which orchestrators kill. What is left undone is in the queue, and is not lost. */
const LONGEST_SHUTDOWN_MS = 25_000;

/** Closes in order on the first signal. A terminal and npm may each send one, so only a later one cuts it short. */
export function closeOnSignal(close: () => Promise<void>): void {
  let firstAt: number | undefined;
  const stop = () => {
    if (firstAt !== undefined) return Date.now() - firstAt > 1000 && process.exit(1);
    firstAt = Date.now();
    setTimeout(() => process.exit(1), LONGEST_SHUTDOWN_MS);
    return close().then(() => process.exit(0));
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
}
