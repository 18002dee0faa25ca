import { checkSetup, resendWebhooks, type StartedApp } from "./check-setup.ts";
import { beginSetup, completeSetup, openSetup } from "./create-app.ts";
import type { SetupContext } from "./setup-tokens.ts";

export type Setup = ReturnType<typeof bindSetup>;

/**
 * The operations of /setup. Nobody can sign in yet, so each takes a setup token. `startedApp` starts the App once it is
 * stored.
 */
export function bindSetup(context: SetupContext, startedApp: () => Promise<StartedApp | undefined>) {
  return {
    open: (token: unknown) => openSetup(context, token),
    begin: (token: unknown, input: unknown) => beginSetup(context, token, input),
    async complete(state: unknown, code: unknown): Promise<void> {
      await completeSetup(context, state, code);
      await startedApp();
    },
    check: async (setupToken: unknown) => checkSetup(context, setupToken, await startedApp()),
    resend: async (setupToken: unknown) => resendWebhooks(context, setupToken, await startedApp()),
  };
}
