import type { Config } from "../../base/config.ts";
import { SetupError } from "../../base/errors.ts";
import type { SetupContext } from "./setup-tokens.ts";

export interface AppKeys {
  privateKey: string;
  webhookSecret: string;
  clientId: string;
  clientSecret: string;
}

/** The configuration, with the stored App's values wherever the environment sets none. */
export async function withStoredApp(context: SetupContext): Promise<Config> {
  const { config } = context;
  const stored = await context.db.gitHubApp.findFirst();
  if (!stored || (config.app && config.app.id !== stored.appId)) return config;
  // Keys from the environment are for the same App, so its stored list of allowed accounts still applies.
  const settings = {
    ...config,
    ...(!config.githubUrlIsSet && { githubUrl: stored.githubUrl, githubApiUrl: stored.githubApiUrl }),
    allowedAccounts: config.allowedAccounts ?? stored.allowedAccounts,
    operators: config.operators.length > 0 ? config.operators : stored.operators,
    missing: [],
  };
  if (config.app && config.oauth) return settings;
  const { privateKey, webhookSecret, clientId, clientSecret } = openKeys(context, stored.sealedKeys);
  return {
    ...settings,
    app: config.app ?? { id: stored.appId, privateKey, webhookSecret },
    oauth: config.oauth ?? { clientId, clientSecret },
  };
}

function openKeys({ keyring }: SetupContext, sealed: Uint8Array): AppKeys {
  try {
    return JSON.parse(keyring.open(sealed));
  } catch {
    throw new SetupError(
      "The GitHub App's keys were stored under another IBID_SECRET. Set that one, or make new keys in the App's settings on GitHub and set APP_ID, PRIVATE_KEY, WEBHOOK_SECRET, GITHUB_CLIENT_ID and GITHUB_CLIENT_SECRET.",
    );
  }
}
