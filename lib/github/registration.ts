import type { Octokit } from "@octokit/rest";
import type { AppCredentials } from "../base/config.ts";
import { IbidError } from "../base/errors.ts";
import { createAppOctokit, createOctokit, createProbot } from "./client.ts";
import { statusOf } from "./failures.ts";

async function send<Data>(
  apiUrl: string,
  app: AppCredentials | null,
  request: (octokit: Octokit) => Promise<{ data: Data }>,
): Promise<Data> {
  const octokit = app ? await createAppOctokit(apiUrl, await createProbot(apiUrl, app)) : createOctokit(apiUrl);
  try {
    return (await request(octokit)).data;
  } catch (cause) {
    const status = statusOf(cause);
    if (!app && (status === 404 || status === 422)) {
      const detail =
        "GitHub does not know this code, which works once and for an hour. Delete the App on GitHub if it is there, and start again from the link that Ibid printed.";
      throw new IbidError("invalid_request", detail);
    }
    const what = status ? `answered ${status}` : "did not answer";
    const detail = `GitHub's API at ${apiUrl} ${what}. Check that this server can reach it, and load this page again.`;
    throw new IbidError("github_unavailable", detail, { cause });
  }
}

/** The last step of the manifest flow. GitHub returns the App's keys only once. */
export async function redeemManifestCode(apiUrl: string, code: string) {
  const app = await send(apiUrl, null, ({ apps }) => apps.createFromManifest({ code }));
  return {
    id: app.id,
    url: app.html_url,
    owner: "login" in app.owner ? app.owner.login : undefined,
    privateKey: app.pem,
    webhookSecret: app.webhook_secret || null,
    clientId: app.client_id,
    clientSecret: app.client_secret,
  };
}

export async function setWebhookSecret(apiUrl: string, app: AppCredentials): Promise<void> {
  await send(apiUrl, app, ({ apps }) => apps.updateWebhookConfigForApp({ secret: app.webhookSecret }));
}

export async function webhookUrlOf(apiUrl: string, app: AppCredentials): Promise<string | undefined> {
  return (await send(apiUrl, app, ({ apps }) => apps.getWebhookConfigForApp())).url;
}
