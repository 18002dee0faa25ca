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

/** Accepts the setup token of whoever created the App, for a day. */
async function requireFinisher(setup: SetupContext, secret: unknown, app: StartedApp | undefined) {
  const setupToken = await findSetupToken(setup, "finish", secret);
  const stored = await setup.db.gitHubApp.findFirst();
  if (!setupToken || !stored || !app) throw new IbidError("forbidden", "The set-up has ended. Sign in instead.");
  return { ...app, stored, choices: setupToken.choices as SetupChoices };
}

/** Ignores the App's first ping, which may arrive before Ibid has stored the webhook secret. */
async function recentAttempts({ github }: Context) {
  return (await github.deliveries()).attempts.filter(({ event }) => event !== "ping");
}

/** A webhook counts as received only if it is in the database, since another server may have answered at that URL. */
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

/** Sets the webhook secret on GitHub again, in case it was wrong, and requests redelivery. */
export async function resendWebhooks(setup: SetupContext, secret: unknown, app: StartedApp | undefined) {
  const { context, credentials, apiUrl } = await requireFinisher(setup, secret, app);
  await setWebhookSecret(apiUrl, credentials);
  const idByDelivery = new Map((await recentAttempts(context)).reverse().map(({ guid, id }) => [guid, id]));
  for (const id of idByDelivery.values()) await context.github.redeliver(id);
}
