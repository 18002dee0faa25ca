/** Below the 30 seconds after which orchestrators send SIGKILL. Unfinished jobs stay in the queue. */
const SHUTDOWN_TIMEOUT_MS = 25_000;

/** Graceful shutdown. The terminal and npm may each send a signal, so only one over a second later forces an exit. */
export function closeOnSignal(close: () => Promise<void>): void {
  let firstAt: number | undefined;
  const stop = () => {
    if (firstAt !== undefined) return Date.now() - firstAt > 1000 && process.exit(1);
    firstAt = Date.now();
    setTimeout(() => process.exit(1), SHUTDOWN_TIMEOUT_MS);
    return close().then(() => process.exit(0));
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
}
