import type { Sandbox } from "./start-sandbox.ts";

export const OPERATOR = "enterprise-owner";

/** The environment variables that point a server at the sandbox, exactly as they would at GitHub. */
export function serverVariables({ url, apiUrl, app }: Sandbox): Record<string, string> {
  return {
    GITHUB_URL: url,
    GITHUB_API_URL: apiUrl,
    APP_ID: `${app.id}`,
    PRIVATE_KEY: app.privateKey,
    WEBHOOK_SECRET: app.webhookSecret,
    GITHUB_CLIENT_ID: app.clientId,
    GITHUB_CLIENT_SECRET: app.clientSecret,
    // Like a default Enterprise Server, the sandbox has no write limit.
    IBID_GITHUB_WRITES_PER_MINUTE: "0",
    IBID_GITHUB_WRITES_PER_HOUR: "0",
    IBID_OPERATORS: OPERATOR,
  };
}
