import type { AppCredentials } from "../../base/config.ts";
import { IbidError } from "../../base/errors.ts";
import { appSettingsUrl, type SetupChoices } from "../../domain/setup.ts";
import { setWebhookSecret, webhookUrlOf } from "../../github/registration.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";
import { findSetupToken, type SetupContext } from "./setup-tokens.ts";

export interface StartedApp {
  context: Context;
  credentials: AppCredentials;
  apiUrl: string;
}

/** For whoever created the App, and for a day. */
async function requireFinisher(setup: SetupContext, secret: unknown, app: StartedApp | undefined) {
  const setupToken = await findSetupToken(setup, "finish", secret);
  const stored = await setup.db.gitHubApp.findFirst();
  if (!setupToken || !stored || !app) throw new IbidError("forbidden", "The set-up has ended. Sign in instead.");
  return { ...app, stored, choices: setupToken.choices as SetupChoices };
}

/** An App's first ping may come before Ibid has its secret, and so says nothing. */
async function recentAttempts({ github }: Context) {
  return (await github.deliveries()).attempts.filter(({ event }) => event !== "ping");
}

/** A webhook has arrived only if this server holds it: another may have answered GitHub at that address. */
export async function checkSetup(setup: SetupContext, secret: unknown, app: StartedApp | undefined) {
  const { context, credentials, apiUrl, stored, choices } = await requireFinisher(setup, secret, app);
  const accounts = (await context.github.installations()).map(({ account }) => account.login);
  const hasArrived = (await context.db.delivery.findFirst({ select: { id: true } })) !== null;
  const [latest] = hasArrived ? [] : await recentAttempts(context);
  return {
    appUrl: stored.url,
    installUrl: `${stored.url}/installations/new`,
    settingsUrl: appSettingsUrl(stored.githubUrl, choices.organization, stored.url.split("/").at(-1) ?? ""),
    served: accounts.filter((login) => serves(context, login)),
    unserved: accounts.filter((login) => !serves(context, login)),
    operators: context.operators,
    hasArrived,
    missed: latest && { code: latest.statusCode, status: latest.status, url: await webhookUrlOf(apiUrl, credentials) },
  };
}

/** Gives GitHub the webhook secret again, in case that was the fault, and asks for what it has sent so far. */
export async function resendWebhooks(setup: SetupContext, secret: unknown, app: StartedApp | undefined) {
  const { context, credentials, apiUrl } = await requireFinisher(setup, secret, app);
  await setWebhookSecret(apiUrl, credentials);
  const idByDelivery = new Map((await recentAttempts(context)).reverse().map(({ guid, id }) => [guid, id]));
  for (const id of idByDelivery.values()) await context.github.redeliver(id);
}
