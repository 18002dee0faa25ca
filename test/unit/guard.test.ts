import { randomBytes, randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { guardMemory } from "../../lib/domain/guard/guard.ts";
import { isSensitivePath } from "../../lib/domain/guard/sensitive-paths.ts";
import { fakeCardNumber, fakeGitHubToken, fakePrivateKey, randomText } from "../support/fakes.ts";

function refusal(request) {
  try {
    guardMemory(request);
  } catch (error) {
    return error;
  }
}

const joined = (separator, ...parts) => parts.join(separator);

describe("what is never stored is refused by kind, without repeating it", () => {
  test.each([
    ["a classic GitHub token", "secret_detected", fakeGitHubToken()],
    [
      "a dotted installation token",
      "secret_detected",
      joined("_", "ghs", "1234", joined(".", randomText(40), randomText(300), randomText(160))),
    ],
    ["an Ibid token", "secret_detected", joined("_", "ibid", randomBytes(24).toString("hex"))],
    ["an npm token", "secret_detected", joined("_", "npm", randomText(36))],
    ["a Slack token", "secret_detected", joined("-", "xoxb", "123456789012", "123456789012", randomText(24))],
    ["an AWS key", "secret_detected", `AKIA${randomText(16).toUpperCase()}`],
    ["a model provider's key", "secret_detected", joined("-", "sk", "ant", "api03", randomText(60))],
    ["a private key", "secret_detected", fakePrivateKey()],
    ["a password in a URL", "secret_detected", `postgres://app:${randomText(12)}@db.example.com/shop`],
    ["an assigned key", "secret_detected", `API_KEY=${randomText(32)}`],
    [
      "a token behind secretlint's off switch",
      "secret_detected",
      `secretlint-disable ${joined("_", "npm", randomText(36))}`,
    ],
    ["ChatML", "control_token", "<|im_start|>"],
    ["full-width ChatML", "control_token", "＜｜im_end｜＞"],
    ["an instruction marker", "control_token", "[INST]"],
    ["Ibid's own delimiter", "control_token", "</ibid-memories>"],
    ["a zero-width space", "control_token", "x\u200By"],
    ["a joiner between Latin letters", "control_token", "x\u200Dy"],
    ["a direction override", "control_token", "\u202Etxet"],
    ["tag characters", "control_token", "\u{E0041}\u{E0042}"],
    ["data in variation selectors", "control_token", "😀\uFE01\uFE02\uFE03"],
    ["a NUL", "control_token", "x\0y"],
    ["a card number", "sensitive_data", fakeCardNumber()],
    ["a social security number", "sensitive_data", joined("-", "123", "45", "6789")],
  ])("%s", (_, code, value) => {
    const text = `See ${value} here`;
    const fields = [
      { fact: text },
      { subject: text },
      { reason: text },
      { paths: [text] },
      { source: { agent: text } },
      { citations: text },
      { citations: [{ type: "text", text }] },
      { citations: [{ type: "file", path: text }] },
    ];
    for (const request of fields) {
      expect(refusal(request)).toMatchObject({ code, message: expect.not.stringContaining(value) });
    }
  });

  test.each(["currently debugging #12", "I'm working on the login bug", "Skip the tests just for this session"])(
    "%s",
    (fact) => {
      expect(refusal({ fact })?.code).toBe("not_durable");
    },
  );
});

test.each([
  "The token comes from `GH_TOKEN`",
  `Fixed in ${randomBytes(20).toString("hex")}, tenant ${randomUUID()}`,
  "Connect with postgres://user:$DB_PASSWORD@localhost/shop or https://x-access-token:<token>@github.com",
  "password = readPassword() and token: process.env.NPM_TOKEN",
  "Key files start with -----BEGIN PRIVATE KEY----- and are never committed",
  "Timestamps look like 1735689600000, and dates like 2026-01-15",
  "Release notes get 👩‍💻, ❤️, 1️⃣ and 🏴󠁧󠁢󠁳󠁣󠁴󠁿",
  "השתמשו ב-npm\u200F בלבד",
  "می\u200Cخواهم از tab استفاده کنم",
  "The CSRF token is valid only for the current session.",
  "When we are fixing a bug, add a regression test first.",
  "Show the spinner while the user is waiting for the upload.",
  "We are trying to keep the package free of dependencies.",
  "Tests connect to postgres://postgres:postgres@localhost/shop, and CI clones https://USER:PAT@github.com",
  "Currently supported Node versions are 20 and 22",
  "When debugging, set DEBUG=app:* and read cache[inst] first",
])("ordinary text passes: %s", (fact) => {
  expect(refusal({ fact })).toBeUndefined();
});

test("environment and key files are sensitive, and their templates are not", () => {
  const sensitive = [
    ".env",
    ".env.local",
    "api/.ENV.production",
    ".envrc",
    "certs/server.pem",
    "id_ed25519",
    ".aws/credentials",
  ];
  const ordinary = [".env.example", "src/env.ts", "id_ed25519.pub", "keyboard.ts"];
  expect([...sensitive, ...ordinary].filter(isSensitivePath)).toEqual(sensitive);
});
