import { checkSetup, resendWebhooks, type StartedApp } from "./check-setup.ts";
import { beginSetup, completeSetup, openSetup } from "./create-app.ts";
import type { SetupContext } from "./passes.ts";

export type Setup = ReturnType<typeof bindSetup>;

/** What /setup can do. Nobody can sign in yet, so each takes a pass. `startedApp` starts the App once it is stored. */
export function bindSetup(context: SetupContext, startedApp: () => Promise<StartedApp | undefined>) {
  return {
    open: (token: unknown) => openSetup(context, token),
    begin: (token: unknown, input: unknown) => beginSetup(context, token, input),
    async complete(state: unknown, code: unknown): Promise<void> {
      await completeSetup(context, state, code);
      await startedApp();
    },
    check: async (pass: unknown) => checkSetup(context, pass, await startedApp()),
    resend: async (pass: unknown) => resendWebhooks(context, pass, await startedApp()),
  };
}
