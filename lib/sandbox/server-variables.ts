import type { Sandbox } from "./start-sandbox.ts";

export const OPERATOR = "enterprise-owner";

/** All that a server knows of the sandbox: the same variables that would point it at GitHub. */
export function serverVariables({ url, apiUrl, app }: Sandbox): Record<string, string> {
  return {
    GITHUB_URL: url,
    GITHUB_API_URL: apiUrl,
    APP_ID: `${app.id}`,
    PRIVATE_KEY: app.privateKey,
    WEBHOOK_SECRET: app.webhookSecret,
    GITHUB_CLIENT_ID: app.clientId,
    GITHUB_CLIENT_SECRET: app.clientSecret,
    // Like an Enterprise Server out of the box, it takes any number of writes.
    IBID_GITHUB_WRITES_PER_MINUTE: "0",
    IBID_GITHUB_WRITES_PER_HOUR: "0",
    IBID_OPERATORS: OPERATOR,
  };
}
