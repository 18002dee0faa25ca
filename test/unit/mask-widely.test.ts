import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { maskWidely } from "../../lib/domain/guard/mask-widely.ts";
import { fakeGitHubToken } from "../support/fakes.ts";

const weak = ["correct", "horse", 9].join("");
const random = Buffer.from("not a credential, only bytes ÿþ").toString("base64");
const aws = `AKIA${"Q7".repeat(8)}`;

test.each([
  [`DB_PASSWORD=${weak}`, weak],
  [`{"client_secret": "${weak} and more"}`, "and more"],
  [`{\\"token\\": \\"${weak}\\"}`, weak],
  [`export STRIPE_KEY='${weak}'`, weak],
  [`mysql --password ${weak}`, weak],
  [`the password for staging is ${weak}`, weak],
  [`Authorization: Basic ${weak}`, weak],
  [`curl -u admin:${weak} https://example.com`, weak],
  [`paste ${random} there`, random.slice(8, 24)],
  [`\u001b[31m${aws}\u001b[0m`, aws],
  [fakeGitHubToken().replace("_", "_\u200b"), "ghp_"],
])("case %# is masked", (text, secret) => {
  expect(maskWidely(text)).not.toContain(secret);
});

test.each([
  `Reverted ${"9f2c".repeat(10)} in session ${randomUUID()}`,
  "Rename getUserAccountSettingsById in src/components/UserProfile/AvatarUploadDialog.tsx",
  "The token is refreshed by the gateway, if token === undefined",
])("%j is left as it is", (text) => {
  expect(maskWidely(text)).toBe(text);
});
