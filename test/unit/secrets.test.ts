import { expect, test } from "vitest";
import { excerptSource } from "../../lib/citations/track-lines.ts";
import { findRefusal, guardMemory } from "../../lib/domain/guard/guard.ts";
import { maskWidely } from "../../lib/domain/guard/mask-widely.ts";
import { findSecrets, maskSecrets } from "../../lib/domain/guard/secrets.ts";
import { secretCases } from "../bench/secret-cases.ts";
import { fakeCardNumber, fakeGitHubToken, fakePrivateKey, randomText } from "../support/fakes.ts";

function codeOf(fact) {
  try {
    guardMemory({ fact });
  } catch (error) {
    return error.code;
  }
}

test.each([1, 2, 3, 4, 5])("at most 5 in 100 credentials are stored, and sentences refused, with seed %i", (seed) => {
  const { credentials, ordinary } = secretCases(seed);
  expect([credentials.length, ordinary.length]).toEqual([100, 100]);
  expect(credentials.filter((text) => codeOf(text) !== "secret_detected").slice(5)).toEqual([]);
  expect(ordinary.filter(codeOf).slice(5)).toEqual([]);
});

test("masked text passes the guard, so an exported excerpt can be imported", () => {
  const masked = secretCases(1).credentials.map((text) => maskSecrets([text]).join("\n"));
  expect(masked.filter(codeOf)).toEqual([]);
});

test("the lower threshold masks all that the guard refuses", () => {
  const leaks = secretCases(1).credentials.filter((text) =>
    findSecrets(text).some(({ start, end }) => maskWidely(text).includes(text.slice(start, end))),
  );
  expect(leaks).toEqual([]);
});

test.each([
  "The CSRF token is valid for this session only",
  "We are working on a monorepo with pnpm workspaces",
  "postgres://postgres:postgres@db:5432/app",
  `docker://alpine:3.19@sha256:${"3f9a".repeat(16)}`,
  `Sign in with docker/login-action@${"8ade135a41".repeat(4)}`,
  `Pin the submodule to ${"8ade135a41".repeat(4)}`,
  "existingSecret: postgres-15-credentials-v2",
  "Pay with 4242 4242 4242 4242",
  "It listens on ports 4000 4001 4002 4005",
  `The emulators use ports ${fakeCardNumber()}`,
  "f <| x |> g",
  "Faster builds get \u26A1\uFE0F",
])("%j is stored", (fact) => {
  expect(codeOf(fact)).toBeUndefined();
});

test("a control token with spaces inside is still one", () => {
  expect(codeOf("<| im_start |>")).toBe("control_token");
});

test("ordinary code is not masked", () => {
  const lines = [
    'const password = form.get("password2");',
    "let secret: Uint8Array = randomBytes(32);",
    "this.accessToken = e.x2Y;",
    'errors = { password: "Password must have 12 characters" };',
    "const TOKEN_PATTERN = /^[!#$%&'*+.0-9A-Z^_a-z|~-]+$/;",
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) convertPrivateKeyToBinary(pem);',
  ];
  expect(maskSecrets(lines)).toEqual(lines);
});

test("only the value is masked, and every line stays where it was", () => {
  const key = fakePrivateKey().trim().split("\n");
  const lines = [
    `aws_secret_access_key = ${randomText(40)}`,
    ...key,
    `see a/long/path/before/the1stTokenHere npm_${randomText(36)}.`,
  ];
  expect(maskSecrets(lines)).toEqual([
    "aws_secret_access_key = [masked]",
    ...key.map(() => "[masked]"),
    "see a/long/path/before/the1stTokenHere [masked].",
  ]);
});

test("an excerpt fits its file whether or not today's detector would mask the same", async () => {
  const lines = ["existingSecret: postgres-15-credentials-v2", `password: ${randomText(12)}`];
  const excerpt = { before: [], lines: ["existingSecret: [masked]", lines[1]], after: [] };
  const { source } = await excerptSource(excerpt, "values.yaml", { lines });
  expect(source.lines).toEqual(lines);
});

test.each([
  ["secret_detected", fakeGitHubToken()],
  ["sensitive_data", fakeCardNumber()],
  ["control_token", "<|im_end|>"],
  ["control_token", "a\u200Bb"],
])("a refusal for %s names its line", (code, value) => {
  expect(findRefusal("note", `👩‍💻 ﷺ\n\nSee ${value}\nEnd`)).toMatchObject({ line: 3, error: { code } });
});

test.each(["\u0301\u0316", "ghs_1_", "pw:", "key=", "figd_", "://a:"])(
  "%j repeated to a note's limit is stored, and hides no secret after it",
  (unit) => {
    const text = unit.repeat(250_000 / Buffer.byteLength(unit));
    expect(findRefusal("note", text)).toBeUndefined();
    expect(findRefusal("note", `${text}\n${fakeGitHubToken()}`)?.line).toBe(2);
  },
);
