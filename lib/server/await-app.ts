import type { Config } from "../base/config.ts";
import { createKeyedMutex } from "../base/keyed-mutex.ts";
import { issueSetupToken, type SetupContext, withdrawLink } from "../operations/system/setup-tokens.ts";
import { withStoredApp } from "../operations/system/stored-app.ts";

const POLL_EVERY_MS = 2000;

/** Issues the set-up link, and calls `start` once this server or another has stored an App. */
export async function awaitApp(context: SetupContext, start: (config: Config) => Promise<void>) {
  // With the embedded database, any earlier link belongs to a process that has exited.
  if (!context.config.databaseUrl) await withdrawLink(context);
  const token = await issueSetupToken(context, "link");
  const serialized = createKeyedMutex<null>();
  let isWaiting = true;
  const stopWaiting = () => {
    isWaiting = false;
    clearInterval(timer);
  };
  const poll = () =>
    serialized(null, async () => {
      const config = isWaiting ? await withStoredApp(context) : undefined;
      if (!config?.app) return;
      await start(config);
      stopWaiting();
    });
  const warn = (error: unknown) => context.log.warn({ error }, "the state of the set-up could not be read");
  const timer = setInterval(() => poll().catch(warn), POLL_EVERY_MS);
  return {
    setupUrl: `${context.publicUrl}/setup?token=${token}`,
    /** Starts the App if it has been stored by now. */
    poll,
    stop: () =>
      serialized(null, async () => {
        if (isWaiting) await withdrawLink(context, token).catch(warn);
        stopWaiting();
      }),
  };
}
