import { randomBytes } from "node:crypto";
import { apiUrlOf } from "../../base/config.ts";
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
import { redeemManifestCode, setWebhookSecret } from "../../github/registration.ts";
import { findSetupToken, issueSetupToken, SETUP_TOKEN_SECONDS, type SetupContext } from "./setup-tokens.ts";
import type { AppKeys } from "./stored-app.ts";

async function requireLink(context: SetupContext, token: unknown): Promise<void> {
  const isValid = !context.config.app && (await findSetupToken(context, "link", token));
  if (isValid && !(await context.db.gitHubApp.findFirst())) return;
  throw new IbidError(
    "forbidden",
    "This link is wrong, used or more than a day old. Ibid prints a new one each time it starts without an App.",
  );
}

/** The form's initial values. A field that an environment variable sets is read-only. */
export async function openSetup(context: SetupContext, token: unknown) {
  await requireLink(context, token);
  const { githubUrl, githubUrlIsSet, operators, allowedAccounts } = context.config;
  const webhookUrl = context.publicUrl + WEBHOOK_PATH;
  const isLocal = isOutOfReach(webhookUrl, githubUrl);
  return { githubUrl, githubUrlIsSet, operators, allowedAccounts, webhookUrl, isLocal };
}

/** Returns the manifest form that the browser posts to GitHub, and the setup token for the callback. */
export async function beginSetup(context: SetupContext, token: unknown, input: unknown) {
  await requireLink(context, token);
  const { config } = context;
  const choices = parseRequest(setupForm, input);
  if (config.githubUrlIsSet) choices.githubUrl = config.githubUrl;
  if (config.allowedAccounts)
    choices.otherAccounts = config.allowedAccounts.filter((login) => login !== choices.organization);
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
export async function completeSetup(context: SetupContext, state: unknown, code: unknown): Promise<void> {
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
