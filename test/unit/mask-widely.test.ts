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
  ...[
    "DB_PASSWORD_PROD=@ # prod",
    "DB_PW=@ ./run",
    'const apiKey: string = "@"',
    'os.environ["API_KEY"] = "@"',
    "define('DB_PASSWORD', '@')",
    "**Password:** @",
    "secret: |\n  @",
    "password: four words and @",
    "<password>@</password>",
    "ENV DB_PASSWORD @",
    "- name: DB_PASSWORD\n  value: @",
    "machine db login me password @",
    "mysql -u root -p@ shop",
    "sshpass -p @ ssh box",
    "CREATE USER me IDENTIFIED BY '@'",
    "Cookie: theme=dark; id=@",
  ].map((form) => [form.replace("@", "lettersonly"), "lettersonly"]),
  [`log in with password ${weak}`, weak],
  [`try ${["Tiger", 48, "!x"].join("")} instead`, "Tiger"],
  [`dop_v1_${"3f".repeat(32)}`, "3f3f"],
  [`datadog key ${"3f".repeat(20)}`, "3f3f"],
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
  "function login(password: string, token: string)",
  "Unexpected token: undefined in line 3, with max_tokens: 100000",
  'Set the primary key to uuid_v7, since the token was "expired"',
  "Hash the password with argon2id in src/auth/hash2.ts",
  "The token is refreshed by the gateway, if token === undefined",
])("%j is left as it is", (text) => {
  expect(maskWidely(text)).toBe(text);
});
