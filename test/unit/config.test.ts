import { expect, test } from "vitest";
import { loadConfig } from "../../lib/base/config.ts";
import { fetchFrom } from "../../lib/github/client.ts";
import { fakePrivateKey, randomText } from "../support/fakes.ts";

const app = { APP_ID: "7", PRIVATE_KEY: fakePrivateKey(), WEBHOOK_SECRET: randomText(20) };

test("with nothing set there is no App, and what is missing is named", () => {
  expect(loadConfig({})).toMatchObject({
    app: undefined,
    missing: ["APP_ID", "PRIVATE_KEY", "WEBHOOK_SECRET", "GITHUB_CLIENT_ID", "GITHUB_CLIENT_SECRET"],
  });
});

test.each([
  [{ ...app, WEBHOOK_SECRET: " " }, /WEBHOOK_SECRET is missing.*Set a webhook secret/],
  [{ ...app, APP_ID: undefined }, /APP_ID is missing/],
  [{ ...app, APP_ID: "my-app" }, /APP_ID must be the number/],
  [{ ...app, PRIVATE_KEY: "nonsense" }, /PRIVATE_KEY is not a private key.*\.pem/],
  [{ ...app, PRIVATE_KEY: undefined, PRIVATE_KEY_PATH: "no/such.pem" }, /no\/such\.pem, which cannot be read/],
  [{ DATABASE_URL: "postgres://localhost/ibid" }, /IBID_SECRET is required.*openssl rand/],
  [{ DATABASE_URL: "mysql://localhost/ibid" }, /DATABASE_URL must start with postgres/],
  [{ IBID_SECRET: "short" }, /IBID_SECRET must have at least 32/],
  [{ PORT: "70000" }, /PORT .*0 to 65535/],
  [{ IBID_PUBLIC_URL: "ibid.example.com" }, /IBID_PUBLIC_URL must be an http or https URL/],
  [{ IBID_PUBLIC_URL: "https://example.com/ibid" }, /IBID_PUBLIC_URL must have no path/],
])("a mistake names its fix: %#", (variables, message) => {
  expect(() => loadConfig(variables)).toThrow(message);
});

test("a private key may be PEM, PEM on one line, or base64", () => {
  const spellings = [app.PRIVATE_KEY, app.PRIVATE_KEY.replaceAll("\n", "\\n"), btoa(app.PRIVATE_KEY)];
  expect(new Set(spellings.map((PRIVATE_KEY) => loadConfig({ ...app, PRIVATE_KEY }).app.privateKey)).size).toBe(1);
});

test.each([
  [undefined, "https://api.github.com"],
  ["https://acme.ghe.com", "https://api.acme.ghe.com"],
  ["https://git.example.com/", "https://git.example.com/api/v3"],
])("the API of %s is at %s", (GITHUB_URL, apiUrl) => {
  expect(loadConfig({ GITHUB_URL }).githubApiUrl).toBe(apiUrl);
});

test("the GitHub client calls no origin but the configured one", async () => {
  await expect(fetchFrom("https://git.example.com/api/v3")("data:,answer")).rejects.toThrow("not for GITHUB_API_URL");
});
