import { randomBytes } from "node:crypto";
import { type AppCredentials, apiUrlOf } from "../../base/config.ts";
import { IbidError } from "../../base/errors.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import {
  appManifest,
  appSettingsUrl,
  isOutOfReach,
  type SetupChoices,
  setupForm,
  WEBHOOK_PATH,
} from "../../domain/setup.ts";
import { redeemManifestCode, setWebhookSecret, webhookUrlOf } from "../../github/registration.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";
import { hasOperatorSignedIn, replaceOperators, unknownLogins } from "./setup-operators.ts";
import { findSetupToken, issueSetupToken, SETUP_TOKEN_SECONDS, type SetupContext } from "./setup-tokens.ts";
import type { AppKeys } from "./stored-app.ts";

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
    async changeOperators(setupToken: unknown, input: unknown): Promise<void> {
      const app = await requireAppCreator(context, setupToken, await startedApp());
      await replaceOperators(context, app.context, input);
    },
  };
}

async function requireLink(context: SetupContext, token: unknown): Promise<void> {
  const isValid = !context.config.app && (await findSetupToken(context, "link", token));
  if (isValid && !(await context.db.gitHubApp.findFirst())) return;
  throw new IbidError(
    "forbidden",
    "This link is wrong, used or more than a day old. Ibid prints a new one each time it starts without an App.",
  );
}

/** The form's initial values. A field that an environment variable sets is read-only. */
async function openSetup(context: SetupContext, token: unknown) {
  await requireLink(context, token);
  const { githubUrl, githubUrlIsSet, operators, allowedAccounts } = context.config;
  const webhookUrl = context.publicUrl + WEBHOOK_PATH;
  const isLocal = isOutOfReach(webhookUrl, githubUrl);
  return { githubUrl, githubUrlIsSet, operators, allowedAccounts, webhookUrl, isLocal };
}

/** Returns the manifest form that the browser posts to GitHub, and the setup token for the callback. */
async function beginSetup(context: SetupContext, token: unknown, input: unknown) {
  await requireLink(context, token);
  const { config } = context;
  const choices = parseRequest(setupForm, input);
  if (config.githubUrlIsSet) choices.githubUrl = config.githubUrl;
  if (config.allowedAccounts)
    choices.otherAccounts = config.allowedAccounts.filter((login) => login !== choices.organization);
  // Without an organization, one of them may be the person who will own the App.
  if (
    choices.isPrivate &&
    choices.otherAccounts.filter((login) => login !== choices.organization).length > (choices.organization ? 0 : 1)
  ) {
    throw new IbidError(
      "invalid_request",
      "A private App installs only on its owner. Make it public, or serve no other accounts.",
    );
  }
  if (isOutOfReach(choices.webhookUrl, choices.githubUrl)) {
    const [github, target] = [choices.githubUrl, choices.webhookUrl].map((url) => new URL(url).hostname);
    throw new IbidError(
      "invalid_request",
      `${github} cannot send webhooks to ${target}. Start Ibid again with IBID_PUBLIC_URL set to an address that GitHub can reach, or give the address of a tunnel to this server as the Webhook URL.`,
    );
  }
  const setupToken = await issueSetupToken(context, "github", choices);
  return {
    setupToken: { secret: setupToken, seconds: SETUP_TOKEN_SECONDS },
    url: `${appSettingsUrl(choices.githubUrl, choices.organization, "new")}?state=${setupToken}`,
    manifest: JSON.stringify(appManifest(choices, context.publicUrl)),
  };
}

/** Stores the App that GitHub created, and revokes all setup links. It is idempotent. */
async function completeSetup(context: SetupContext, state: unknown, code: unknown): Promise<void> {
  const { config, db, keyring } = context;
  const setupToken = await findSetupToken(context, "github", state);
  if (!setupToken && (await findSetupToken(context, "finish", state))) return;
  if (!setupToken || config.app) {
    throw new IbidError("forbidden", "This set-up was not begun here, or another has ended first. Nothing was stored.");
  }
  if (typeof code !== "string" || !/^[\w-]{1,200}$/.test(code))
    throw new IbidError("invalid_request", "GitHub sent no code. Start again from the link that Ibid printed.");
  const { githubUrl, operators, otherAccounts } = setupToken.choices as SetupChoices;
  const githubApiUrl = githubUrl === config.githubUrl ? config.githubApiUrl : apiUrlOf(githubUrl);
  const { id, url, owner, ...given } = await redeemManifestCode(githubApiUrl, code);
  const keys: AppKeys = { ...given, webhookSecret: given.webhookSecret ?? randomBytes(32).toString("hex") };
  await db.$transaction(async (tx) => {
    const data = {
      appId: id,
      url,
      githubUrl,
      githubApiUrl,
      sealedKeys: keyring.seal(JSON.stringify(keys)),
      allowedAccounts: [...new Set([...(owner ? [owner.toLowerCase()] : []), ...otherAccounts])],
      operators,
      createdAt: context.clock.now(),
    };
    if ((await tx.gitHubApp.createMany({ data, skipDuplicates: true })).count === 0)
      throw new IbidError("conflict", `Another set-up has ended first. Delete the App at ${url}, which is not in use.`);
    await tx.setupToken.deleteMany({ where: { hash: { not: setupToken.hash } } });
    await tx.setupToken.update({ where: { hash: setupToken.hash }, data: { step: "finish" } });
  });
  if (given.webhookSecret) return;
  // The keys are safe by now. If this fails, the check of the webhook shows it and offers to try again.
  await setWebhookSecret(githubApiUrl, { id, ...keys }).catch((error) =>
    context.log.warn({ error }, "the App's webhook secret could not be set"),
  );
}

interface StartedApp {
  context: Context;
  credentials: AppCredentials;
  apiUrl: string;
}

/** Accepts the setup token of whoever created the App, for a day. */
async function requireAppCreator(setup: SetupContext, secret: unknown, app: StartedApp | undefined) {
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
async function checkSetup(setup: SetupContext, secret: unknown, app: StartedApp | undefined) {
  const { context, credentials, apiUrl, stored, choices } = await requireAppCreator(setup, secret, app);
  const installations = await context.github.installations();
  const accounts = installations.map(({ account }) => account.login);
  const installed = installations.find(({ account }) => serves(context, account.login));
  const hasArrived = (await context.db.delivery.findFirst({ select: { id: true } })) !== null;
  const [latest] = hasArrived ? [] : await recentAttempts(context);
  return {
    appUrl: stored.url,
    installUrl: `${stored.url}/installations/new`,
    settingsUrl: appSettingsUrl(stored.githubUrl, choices.organization, stored.url.split("/").at(-1) ?? ""),
    served: accounts.filter((login) => serves(context, login)),
    unserved: accounts.filter((login) => !serves(context, login)),
    isPrivate: choices.isPrivate === true,
    organization: choices.organization,
    operators: context.operators,
    operatorsAreSet: setup.config.operators.length > 0,
    unknownOperators: installed ? await unknownLogins(context, installed.id, context.operators) : [],
    hasOperatorSignedIn: await hasOperatorSignedIn(context),
    hasArrived,
    missed: latest && { code: latest.statusCode, status: latest.status, url: await webhookUrlOf(apiUrl, credentials) },
  };
}

/** Sets the webhook secret on GitHub again, in case it was wrong, and requests redelivery. */
async function resendWebhooks(setup: SetupContext, secret: unknown, app: StartedApp | undefined) {
  const { context, credentials, apiUrl } = await requireAppCreator(setup, secret, app);
  await setWebhookSecret(apiUrl, credentials);
  const idByDelivery = new Map((await recentAttempts(context)).reverse().map(({ guid, id }) => [guid, id]));
  for (const id of idByDelivery.values()) await context.github.redeliver(id);
}
