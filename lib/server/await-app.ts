import type { Config } from "../base/config.ts";
import { createSerializer } from "../base/serial.ts";
import { issueSetupToken, type SetupContext, withdrawLink } from "../operations/system/setup-tokens.ts";
import { withStoredApp } from "../operations/system/stored-app.ts";

const LOOK_EVERY_MS = 2000;

export interface Waiting {
  setupUrl: string;
  /** Starts the App if it has been stored by now. */
  look(): Promise<void>;
  stop(): Promise<void>;
}

/** Offers the set-up, and calls `start` once it has ended on this server or on another. */
export async function awaitApp(context: SetupContext, start: (config: Config) => Promise<void>): Promise<Waiting> {
  // With the embedded database, an earlier link is that of a process which has ended.
  if (!context.config.databaseUrl) await withdrawLink(context);
  const token = await issueSetupToken(context, "link");
  const inTurn = createSerializer<null>();
  let isWaiting = true;
  const stopWaiting = () => {
    isWaiting = false;
    clearInterval(timer);
  };
  const look = () =>
    inTurn(null, async () => {
      const config = isWaiting ? await withStoredApp(context) : undefined;
      if (!config?.app) return;
      await start(config);
      stopWaiting();
    });
  const warn = (error: unknown) => context.log.warn({ error }, "the state of the set-up could not be read");
  const timer = setInterval(() => look().catch(warn), LOOK_EVERY_MS);
  return {
    setupUrl: `${context.publicUrl}/setup?token=${token}`,
    look,
    stop: () =>
      inTurn(null, async () => {
        if (isWaiting) await withdrawLink(context, token).catch(warn);
        stopWaiting();
      }),
  };
}
