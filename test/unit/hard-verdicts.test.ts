import { describe, expect, test } from "vitest";
import { after, gitRepository } from "../support/git-repository.ts";

const TIMEOUT = "The API timeout is 5 seconds";

const verdictAfter = async (text, path, line, before, now) =>
  (await after(text, `${path}:${line}`, { [path]: before }, { [path]: now })).verdict;

test.each([
  ["a.py", "# LINE"],
  ["a.py", '"""\nLINE\n"""'],
  ["a.rb", "=begin\nLINE\n=end"],
  ["a.go", "/*\nLINE\n*/"],
  ["a.sql", "-- LINE"],
  ["a.lua", "--[[\nLINE\n]]"],
  ["a.ini", "; LINE"],
  ["a.xml", "<!--\nLINE\n-->"],
  ["Makefile", "\t@# LINE"],
  ["Dockerfile", "#LINE"],
  ["a.unheard-of", "// LINE"],
])("code that is commented out in %s as %j is gone", async (path, comment) => {
  const file = (line) => `first = 1\n${line}\nlast = 2\n`;
  const result = await after(
    TIMEOUT,
    `${path}:2`,
    { [path]: file("api_timeout = 5") },
    { [path]: file(comment.replace("LINE", "api_timeout = 5")) },
  );
  expect(result).toMatchObject({ verdict: "stale", status: "gone" });
});

test("what only looks like the start of a comment hides nothing", async () => {
  const lookAlikes = 'const glob = "src/*";\nconst pattern = /[/*]/;\nconst url = `https://a/*`;\n';
  expect(
    await verdictAfter(
      TIMEOUT,
      "a.ts",
      1,
      "API_TIMEOUT = 5;\n/* end */\n",
      `${lookAlikes}API_TIMEOUT = 5;\n/* end */\n`,
    ),
  ).toBe("verified");
});

test.each([
  [
    "its old value survives in a comment above",
    TIMEOUT,
    "API_TIMEOUT = 5",
    "// API_TIMEOUT = 5\nAPI_TIMEOUT = 30",
    "stale",
  ],
  [
    "it is wrapped and changed",
    TIMEOUT,
    "connect({ apiTimeout: 5, retries });",
    "connect({\n  apiTimeout: 30,\n  retries,\n});",
    "stale",
  ],
  [
    "it is wrapped with a trailing comma",
    TIMEOUT,
    "connect({ apiTimeout: 5, retries });",
    "connect({\n  apiTimeout: 5,\n  retries,\n});",
    "edited",
  ],
  ["it gains a factor", TIMEOUT, "API_TIMEOUT = 5", "API_TIMEOUT = 5 * 60", "stale"],
  ["it gains a sign", "The offset is 5", "offset = 5", "offset = -5", "stale"],
  ["it gains a neighbour", TIMEOUT, "options = { apiTimeout: 5 }", "options = { apiTimeout: 5, retries: 3 }", "edited"],
  [
    "the fact spells it out",
    "The subdomain offset is two",
    "set('subdomain offset', 2);",
    "set('subdomain offset', 3);",
    "stale",
  ],
  ["the fact only counts files", "The version must match in these three files", "version = 3", "version = 4", "edited"],
  [
    "a call switches it off",
    "X-Powered-By is on by default",
    "this.enable('x-powered-by');",
    "this.disable('x-powered-by');",
    "stale",
  ],
  [
    "a route gains a part",
    "Webhooks arrive at /api/hooks",
    'const path = "/api/hooks";',
    'const path = "/api/hooks/v2";',
    "stale",
  ],
  ["a space inside a string goes", "Names are joined", 'names.join(" ");', 'names.join("");', "edited"],
  ["a minor version moves", "The app uses React 18", 'react = "^18.2.0"', 'react = "^18.3.1"', "edited"],
  ["the major version moves", "The app uses React 18", 'react = "^18.2.0"', 'react = "^19.0.0"', "stale"],
  ["a decimal changes", TIMEOUT, "API_TIMEOUT = 5.1", "API_TIMEOUT = 5.9", "stale"],
  ["the fact is in Chinese", "超时是5秒", "timeout = 5 // 超时", "timeout = 30 // 超时", "stale"],
])("a value, when %s", async (_, text, before, now, verdict) => {
  const file = (line) => `import "./net.ts";\n${line}\nexport {};\n`;
  expect(await verdictAfter(text, "a.ts", 2, file(before), file(now))).toBe(verdict);
});

test.each([
  ["deleted", "Use tabs for indentation.", "", "stale"],
  ["replaced by another rule", "Use tabs for indentation.", "Use spaces for indentation.", "stale"],
  ["negated", "Use tabs for indentation.", "Don't use tabs for indentation.", "stale"],
  ["no longer negated", "Never use tabs for indentation.", "Always use tabs for indentation.", "stale"],
  ["turned around", "Use tabs, not spaces, for indentation.", "Use spaces, not tabs, for indentation.", "stale"],
  ["given the other preference", "Prefer tabs over spaces.", "Prefer spaces over tabs.", "stale"],
  ["given an antonym", "Convert tabs before a commit.", "Convert tabs after a commit.", "stale"],
  ["struck through", "Use tabs for indentation.", "~~Use tabs for indentation.~~", "stale"],
  ["commented out", "Use tabs for indentation.", "<!-- Use tabs for indentation. -->", "stale"],
  ["negated in other words", "Never use tabs for indentation.", "Do not use tabs for indentation.", "edited"],
  ["given a contrast", "Use tabs for indentation.", "Use tabs for indentation, never spaces.", "edited"],
  ["wrapped inside a quotation", 'Say "tabs, please" in reviews.', 'Say "tabs,\n  please" in reviews.', "verified"],
  ["wrapped", "Use tabs for indentation.", "Use tabs\n  for indentation.", "verified"],
])("a rule in Markdown that is %s", async (_, rule, now, verdict) => {
  const file = (text) => `# Style\n\n- Write tests first.\n${text && `- ${text}\n`}- Keep commits small.\n`;
  expect(await verdictAfter(rule, "STYLE.md", 4, file(rule), file(now))).toBe(verdict);
});

test.each([
  ["states the value", "The schema version is 7", "stale"],
  ["states none", "The schema version must match everywhere", "edited"],
])("one of three cited files changes, and the fact %s", async (_, text, verdict) => {
  const files = Object.fromEntries(["a.ts", "b.py", "c.go"].map((path) => [path, "schema_version = 7\n"]));
  expect((await after(text, "a.ts:1, b.py:1, c.go:1", files, { "b.py": "schema_version = 8\n" })).verdict).toBe(
    verdict,
  );
});

describe("unusual files", () => {
  const TEXT = "# café\napi_timeout = 5\n";
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  const huge = `${"x = 1\n".repeat(900_000)}`;

  test.each([
    ["Latin-1 gains a line", "a.py:2", Buffer.from(TEXT, "latin1"), Buffer.from(`\n${TEXT}`, "latin1"), "verified"],
    ["Latin-1 becomes UTF-8", "a.py:1-2", Buffer.from(TEXT, "latin1"), TEXT, "verified"],
    ["UTF-8 becomes UTF-16", "a.py:1-2", TEXT, utf16(TEXT), "verified"],
    ["UTF-16 changes its value", "a.py:2", utf16(TEXT), utf16(TEXT.replace("5", "30")), "stale"],
    ["a byte order mark is added", "a.py:1-2", TEXT, `\uFEFF${TEXT}`, "verified"],
    ["a binary file changes", "a.py", Buffer.from([0, 1]), Buffer.from([0, 2]), "verified"],
    ["a binary file goes", "a.py", Buffer.from([0, 1]), null, "stale"],
    ["a whole file grows past 5 MB", "a.py", TEXT, huge, "unknown"],
    ["a link is pointed elsewhere", "a.py", { linkTo: "api/timeout.py" }, { linkTo: "other.py" }, "stale"],
    ["a file becomes a link out of the repository", "a.py:2", TEXT, { linkTo: "../outside.py" }, "stale"],
    ["a file becomes a folder", "a.py:2", TEXT, null, "stale"],
  ])("%s", async (name, cited, before, now, verdict) => {
    const folder = name.endsWith("folder") ? { "a.py/b.txt": "b" } : {};
    expect((await after(TIMEOUT, cited, { "a.py": before }, { "a.py": now, ...folder })).verdict).toBe(verdict);
  });

  test("a file that moves and leaves a link behind is followed to its new place", async () => {
    const changes = { "a.py": { linkTo: "lib/a.py" }, "lib/a.py": TEXT };
    expect(await after(TIMEOUT, "a.py:2", { "a.py": TEXT }, changes)).toMatchObject({
      verdict: "verified",
      path: "lib/a.py",
    });
  });

  test("a link is never read through", async () => {
    const repository = gitRepository({ ".env": "PASSWORD_HINT=blue\n", "settings.txt": { linkTo: ".env" } });
    expect(JSON.stringify(await repository.fact("Settings", "settings.txt:1"))).not.toContain("blue");
  });

  test("paths may have spaces, quotes and any script", async () => {
    const changes = { "my docs/naïve 設定.py": null, 'папка/"new" -name.py': TEXT };
    expect(await after(TIMEOUT, "my docs/naïve 設定.py:2", { "my docs/naïve 設定.py": TEXT }, changes)).toMatchObject({
      verdict: "verified",
      path: 'папка/"new" -name.py',
    });
  });
});

test.each([
  ["as it was", "export const QUEUE = { size: 50, mode: 'fast' };", "verified"],
  ["after a formatter", 'export const QUEUE = {\n  size: 50,\n  mode: "fast",\n}', "verified"],
  ["with another value", "export const QUEUE = { size: 60, mode: 'fast' };", "pending"],
  ["as a comment", "// export const QUEUE = { size: 50, mode: 'fast' };", "pending"],
])("a snippet that is pushed later %s", async (_, pushed, verdict) => {
  const cited = [{ type: "file", path: "queue.js", snippet: "export const QUEUE = { size: 50, mode: 'fast' };" }];
  expect(
    (
      await after(
        "The queue holds 50 jobs",
        cited,
        { "a.js": "" },
        { "queue.js": `import "./a.js";\n\n${pushed}\n\nstart();\n` },
      )
    ).verdict,
  ).toBe(verdict);
});

test.each([
  ["one line leaves its block", "if valid:\n    add(order)\ncommit()\n", "stale"],
  ["all are indented alike", "\tif valid:\n\t\tadd(order)\n\t\tcommit()\n", "verified"],
])("in Python, when %s", async (_, now, verdict) => {
  expect(
    await verdictAfter("Commit only valid orders", "a.py", "1-3", "if valid:\n    add(order)\n    commit()\n", now),
  ).toBe(verdict);
});
