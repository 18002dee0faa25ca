import { describe, expect, test } from "vitest";
import { after } from "../support/git-repository.ts";

const TIMEOUT = "The API timeout is 5 seconds";

describe("a surviving copy is told from a look-alike", () => {
  const block = (name, timeout = 5) =>
    `{\n  timeout: ${timeout},\n  name: "${name}",\n  url: "${name}.example.com",\n},\n`;
  const FUNCTION =
    "export function retryDelay(attempt) {\n  const base = Math.min(attempt, 5);\n  return base * backoffFactor;\n}\n";
  const OTHER = "export function greet(name) {\n  return `Hello, ` + name;\n}\n";

  test.each([
    [
      "the first of two like blocks is deleted",
      "a.ts:2",
      { "a.ts": block("api") + block("worker") },
      { "a.ts": block("worker") },
      { status: "gone" },
    ],
    [
      "a like block is put in front",
      "a.ts:2",
      { "a.ts": block("api") },
      { "a.ts": block("worker") + block("api") },
      { status: "moved", range: { start: 7 } },
    ],
    [
      "the line is new in another block of another file",
      "a.ts:2",
      { "a.ts": block("api") },
      { "a.ts": OTHER, "b.ts": block("worker") },
      { status: "gone" },
    ],
    [
      "its block moves to another file",
      "a.ts:2",
      { "a.ts": block("api") + OTHER },
      { "a.ts": OTHER, "b.ts": block("api") },
      { status: "moved", path: "b.ts" },
    ],
    [
      "it is edited, and the original is copied elsewhere",
      "a.ts:2",
      { "a.ts": block("api") },
      { "a.ts": block("api", 30), "old.ts": block("api") },
      { status: "changed", path: "a.ts" },
    ],
    [
      "another file always had the same code",
      "a.ts:1-4",
      { "a.ts": FUNCTION, "b.ts": FUNCTION },
      { "a.ts": OTHER, "b.ts": OTHER + FUNCTION },
      { status: "gone" },
    ],
    [
      "only a test now has it",
      "a.ts:1-4",
      { "a.ts": FUNCTION + OTHER },
      { "a.ts": OTHER, "test/a.test.ts": FUNCTION },
      { status: "gone" },
    ],
    [
      "it changes places with other code",
      "a.ts:1-4",
      { "a.ts": FUNCTION + OTHER + block("x") },
      { "a.ts": OTHER + block("x") + FUNCTION },
      { status: "moved", range: { start: 9, end: 12 } },
    ],
    [
      "it moves to another file, and is edited and wrapped",
      "a.ts:1-4",
      { "a.ts": FUNCTION + OTHER },
      { "a.ts": OTHER, "b.js": `// Delays.\n${FUNCTION.replace("(attempt) {", "(\n  attempt,\n  options,\n) {")}` },
      { status: "changed", path: "b.js", range: { start: 2, end: 8 } },
    ],
    [
      "it moves into a file that may hold secrets",
      "a.sh:1",
      { "a.sh": "export API_TIMEOUT=5\n" },
      { "a.sh": null, ".env": "export API_TIMEOUT=5\n" },
      { status: "gone" },
    ],
  ])("when %s", async (_, cited, before, changes, expected) => {
    expect(await after(TIMEOUT, cited, before, changes)).toMatchObject(expected);
  });
});

describe.each([
  ["a.ts", (name, value) => `export const ${name} = {\n  host: "smtp",\n  timeout: ${value},\n  tls: true,\n};\n`, 3],
  ["a.yml", (name, value) => `${name}:\n  spec:\n    timeout: ${value}\n`, 3],
  [
    "a.py",
    (name, value) =>
      `def ${name}(session):\n    url = base()\n    return session.get(url, headers=HEADERS, timeout=${value})\n\n`,
    3,
  ],
  ["a.toml", (name, value) => `[${name}]\nzone = "a"\ntimeout = ${value}\n`, 3],
])("in %s, a new sibling with the old line", (path, block, line) => {
  const size = block("api", 5).split("\n").length - 1;
  test.each([
    ["below does not hide an edit", block("api", 60) + block("sms", 5), "stale", line],
    ["above does not hide an edit", block("sms", 5) + block("api", 60), "stale", size + line],
    ["above does not take the citation", block("sms", 5) + block("api", 5), "verified", size + line],
  ])("%s", async (_, now, verdict, start) => {
    expect(await after(TIMEOUT, `${path}:${line}`, { [path]: block("api", 5) }, { [path]: now })).toMatchObject({
      verdict,
      range: { start },
    });
  });
});

test.each([
  ["another service's file of the same shape is no rename", "mailer", "stale"],
  ["the same service's file, renamed and edited, is", "billing", "verified"],
])("%s", async (_, service, verdict) => {
  const deployment = (name, tag) =>
    `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: ${name}\nspec:\n  replicas: 3\n  image: ${name}:${tag}\n`;
  const changes = { "billing.yml": null, "new.yml": deployment(service, 2) };
  expect(
    (await after("Billing runs 3 replicas", "billing.yml:6", { "billing.yml": deployment("billing", 1) }, changes))
      .verdict,
  ).toBe(verdict);
});
