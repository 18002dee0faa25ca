import type { components } from "@octokit/openapi-types";
import type { AppCredentials } from "../base/config.ts";
import { IbidError } from "../base/errors.ts";
import { fetchFrom, Octokit } from "./client.ts";

type Schemas = components["schemas"];

export interface CreatedApp {
  id: number;
  url: string;
  owner: string | undefined;
  privateKey: string;
  webhookSecret: string | null;
  clientId: string;
  clientSecret: string;
}

async function ask<Data>(apiUrl: string, app: AppCredentials | null, route: string, parameters = {}): Promise<Data> {
  const auth = app ? { auth: { appId: app.id, privateKey: app.privateKey } } : {};
  const octokit = new Octokit({ baseUrl: apiUrl, request: { fetch: fetchFrom(apiUrl) }, ...auth });
  try {
    return (await octokit.request(route, parameters)).data;
  } catch (cause) {
    const status = (cause as { response?: { status: number } }).response?.status;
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

/** The last step of the manifest flow. GitHub tells the App's keys this once. */
export async function redeemManifestCode(apiUrl: string, code: string): Promise<CreatedApp> {
  type Keys = { pem: string; webhook_secret: string | null; client_id: string; client_secret: string };
  const route = "POST /app-manifests/{code}/conversions";
  const app = await ask<NonNullable<Schemas["integration"]> & Keys>(apiUrl, null, route, { code });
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
  await ask(apiUrl, app, "PATCH /app/hook/config", { secret: app.webhookSecret });
}

export async function webhookUrlOf(apiUrl: string, app: AppCredentials): Promise<string | undefined> {
  return (await ask<Schemas["webhook-config"]>(apiUrl, app, "GET /app/hook/config")).url;
}
