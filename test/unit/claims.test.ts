import { describe, expect, test } from "vitest";
import { withFirstDoubt } from "../../lib/citations/unsupported.ts";
import { gitRepository } from "../support/git-repository.ts";

/** "verdict: reason" after one commit. */
async function judged(text, cited, before, changes) {
  const repository = gitRepository(before);
  const fact = await repository.fact(text, cited);
  const citations = await withFirstDoubt(repository.reader, fact);
  const commit = repository.commit(changes);
  const { verdict, reason } = await repository.verify({ text, citations });
  return [verdict, reason?.text.replace(commit.slice(0, 7), "COMMIT")].filter(Boolean).join(": ");
}

describe("a name in the sentence is a claim", () => {
  const files = {
    "build.js": "export function generate() {\n  write(validator);\n}\n",
    "lib/configValidator.js": "// Generated.\nexport const validate = (config) => check(config);\n",
    "src/auth.ts": "export function canEdit(user) {\n  return user.isAdmin;\n}\n",
    "package.json": '{\n  "scripts": {\n    "build": "node build.js",\n    "lint": "biome ci"\n  }\n}\n',
    Makefile: "schema:\n\tnode build.js\n",
  };
  const renamed = { "lib/configValidator.js": null, "lib/config-validator.js": files["lib/configValidator.js"] };
  const moved = { "src/auth.ts": 'import { canEdit } from "./rules.ts";\n', "src/rules.ts": files["src/auth.ts"] };
  test.each([
    [
      "generate writes lib/configValidator.js",
      renamed,
      "stale: names `lib/configValidator.js`, renamed to `lib/config-validator.js` in COMMIT",
    ],
    [
      "generate writes lib/configValidator.js",
      { lib: null },
      "stale: names `lib/configValidator.js`, removed in COMMIT",
    ],
    [
      "Do not edit `lib/configValidator.js`: generate writes it",
      { lib: null },
      "stale: names `lib/configValidator.js`, removed in COMMIT",
    ],
    ["generate writes configValidator.js", { lib: null, "gen/configValidator.js": "1" }, "verified"],
    [
      "generate ignores `canEdit`",
      { src: null, "CHANGELOG.md": "Removed canEdit" },
      "stale: names `canEdit`, which is no longer in the code",
    ],
    [
      "generate ignores `canEdit`",
      { "src/auth.ts": "// canEdit was here\n" },
      "stale: names `canEdit`, which is no longer in the code",
    ],
    ["generate ignores `canEdit`", moved, "verified"],
    [
      "To generate, use helpers such as `canEdit` in `src/auth.ts`",
      moved,
      "stale: names `canEdit`, which `src/auth.ts` no longer defines",
    ],
    [
      "Run `npm run lint` after generate",
      { "package.json": '{\n  "scripts": {}\n}\n' },
      "stale: names `lint`, which `package.json` no longer defines",
    ],
    [
      "`make schema` calls generate",
      { Makefile: "all:\n\techo schema\n" },
      "stale: names `schema`, which `Makefile` no longer defines",
    ],
    ["generate writes `<name>Schema.js`, like `z.toJSONSchema`", { lib: null }, "verified"],
    ["Never call `canEdit` in generate", { src: null }, "verified"],
  ])("%s", async (text, changes, expected) => {
    expect(await judged(text, "build.js:1", files, changes)).toBe(expected);
  });

  test("also when its citation was followed through the rename", async () => {
    expect(await judged("lib/configValidator.js is generated", "lib/configValidator.js", files, renamed)).toMatch(
      /^stale: names/,
    );
  });

  test("that a fact stored without claims gets from its anchor's commit", async () => {
    const repository = gitRepository(files);
    const fact = await repository.fact("generate writes lib/configValidator.js", "build.js:1");
    expect(fact.citations[0].anchors[0].claims).toBeUndefined();
    repository.commit(renamed);
    expect((await repository.verify(fact)).verdict).toBe("stale");
  });
});

describe("obeying a rule does not make it stale", () => {
  const before = { "a.ts": 'start();\nconsole.log("ready");\nstop();\n', "log.ts": "logger.info(1);\n" };
  test.each([
    ["Never use `console.log`, use `logger.info`", 'start();\nlogger.info("ready");\nstop();\n'],
    ["Use `logger.info` instead of `console.log`", "start();\nstop();\n"],
    ["`console.log` is forbidden", null],
    ["Stop using `console.log`", "start();\nstop();\n"],
    ["Replace `console.log` with `logger.info`", 'start();\nlogger.info("ready");\nstop();\n'],
    ["Don't log to the console", "start();\nstop();\n"],
  ])("%s", async (text, now) => {
    expect(await judged(text, "a.ts:2", before, { "a.ts": now })).toMatch(/^edited: .*this rule/);
  });

  test("but losing what it recommends does", async () => {
    const changes = { "a.ts": "start();\nstop();\n", "log.ts": null };
    expect(await judged("Never use `console.log`, use `logger.info`", "a.ts:2", before, changes)).toMatch(
      /^stale: names `logger.info`/,
    );
  });
});

describe("code is judged by what the sentence says of it", () => {
  const driver = (call, retries = 3) =>
    `def drive_app(app):\n    retries = ${retries}\n    return ${call}(app.main())\n\nasyncio.run(other())\n`;
  const settings = (key, value) => `{\n  "name": "shop",\n  "${key}": ${value},\n  "private": true\n}\n`;
  test.each([
    [
      "a body that loses a name",
      "`drive_app()` uses `asyncio.run`",
      "a.py:1",
      driver("asyncio.run"),
      driver("anyio.run"),
      "stale",
    ],
    ["a body that changes a value", "drive_app has 3 retries", "a.py:1", driver("run"), driver("run", 5), "stale"],
    [
      "a body that changes otherwise",
      "`drive_app()` uses `asyncio.run`",
      "a.py:1",
      driver("asyncio.run"),
      driver("asyncio.run", 5),
      "verified",
    ],
    [
      "a list that grows on the next line",
      "The locales are en and fr",
      "a.yml:1-3",
      "locales:\n  - en\n  - fr\n",
      "locales:\n  - en\n  - fr\n  - nl\n",
      "stale",
    ],
    [
      "a list of which one item is named",
      "The locales include fr",
      "a.yml:3",
      "locales:\n  - en\n  - fr\n",
      "locales:\n  - en\n  - fr\n  - nl\n",
      "verified",
    ],
    [
      "a list below its cited key",
      "CI runs on ubuntu and macos",
      "a.yml:1",
      "os:\n  - ubuntu\n  - macos\n",
      "os:\n  - ubuntu\n  - macos\n  - windows\n",
      "stale",
    ],
    [
      "a list of constants",
      "The states are Draft, Posted and Voided",
      "a.go:1",
      "const (\n\tDraft State = iota\n\tPosted\n\tVoided\n)\n",
      "const (\n\tDraft State = iota\n\tPosted\n\tVoided\n\tDisputed\n)\n",
      "stale",
    ],
    [
      "a constant that the body uses",
      "`send` tries 5 times",
      "a.py:2",
      "MAX_TRIES = 5\ndef send(m):\n    attempt(m, MAX_TRIES)\n",
      "MAX_TRIES = 9\ndef send(m):\n    attempt(m, MAX_TRIES)\n",
      "stale",
    ],
    [
      "a route in another syntax",
      "Routes use `/:key`",
      "a.rs:1",
      'app.route("/:key", get(show));\n',
      'app.route("/{key}", get(show));\n',
      "stale",
    ],
    [
      "a name in another case",
      "Unset values are `monkeypatch.notset`",
      "a.py:1",
      "value = getattr(target, name, monkeypatch.notset)\n",
      "value = getattr(target, name, monkeypatch.NOTSET)\n",
      "stale",
    ],
    [
      "a literal inside a longer one",
      'The serializer is "pickle"',
      "a.py:1",
      'SERIALIZER = "pickle"\n',
      'SERIALIZER = "signed-pickle"\n',
      "stale",
    ],
    [
      "a key with a wholly new value",
      "There is a browserslist",
      "a.json:3",
      settings("browserslist", '"defaults and not dead"'),
      settings("browserslist", '["chrome 120"]'),
      "edited",
    ],
    [
      "a value that moves into a constant",
      "The timeout is 30 seconds",
      "a.ts:2",
      "start();\nconnect(host, { timeout: 30 });\n",
      "const WAIT_S = 30;\nstart();\nconnect(host, { timeout: WAIT_S });\n",
      "edited",
    ],
    [
      "one that changes on the way",
      "The timeout is 30 seconds",
      "a.ts:2",
      "start();\nconnect(host, { timeout: 30 });\n",
      "const WAIT_S = 60;\nstart();\nconnect(host, { timeout: WAIT_S });\n",
      "stale",
    ],
    [
      "a lookup that is hoisted",
      "The port comes from `env.PORT`",
      "a.ts:2",
      "start();\nserver.listen(env.PORT, host, onReady);\n",
      "const chosen = env.PORT;\nstart();\nserver.listen(chosen, host, onReady);\n",
      "edited",
    ],
    [
      "an incidental value",
      "The pool has 10 connections",
      "a.ts:1",
      "pool({ connections: 10, idle: 5 });\n",
      "pool({ connections: 10, idle: 9 });\n",
      "edited",
    ],
  ])("%s", async (_, text, cited, before, now, verdict) => {
    const [path] = cited.split(":");
    expect(await judged(text, cited, { [path]: before }, { [path]: now })).toMatch(new RegExp(`^${verdict}`));
  });

  test("a literal that leaves one of two cited files", async () => {
    const before = {
      "a.ts": 'export const sign = (alg = "HS256") => alg;\n',
      "b.ts": 'export const verify = (token, alg = "HS256") => check(token, alg);\n',
    };
    const changes = { "b.ts": "export const verify = (token, alg) => check(token, alg);\n" };
    expect(await judged("sign and verify default to HS256", "a.ts:1, b.ts:1", before, changes)).toBe(
      "stale: the cited code in `b.ts` no longer has `HS256`",
    );
  });
});

test.each([
  ["Deploys happen on Fridays", "verified: it shares no term with the cited code"],
  ["The timeout is set in src/limits.ts", "verified: names `src/limits.ts`, which does not exist"],
  ["The timeout ends up in dist/main.js", "verified"],
])("a new fact is in doubt only if its code does not bear it out: %s", async (text, expected) => {
  expect(await judged(text, "src/a.ts:1", { "src/a.ts": "const timeout = 5;\n", ".gitignore": "dist\n" }, {})).toBe(
    expected,
  );
});

test.each([
  ["src/cart.py::Cart.total", [{ path: "src/cart.py", range: { start: 2, end: 3 } }]],
  ["src/cart.py::Cart::total", [{ path: "src/cart.py", range: { start: 2, end: 3 } }]],
  ["src/cart.py::Cart::total[a-1]", [{ range: { start: 2, end: 3 } }]],
  ["src/cart.py L2-L3", [{ range: { start: 2, end: 3 } }]],
  ["['src/cart.py:2', 'docs/STYLE.md',]", [{ range: { start: 2, end: 2 } }, { kind: "file" }]],
  ["a.toml:tool.ruff.line-length", [{ range: { start: 2, end: 2 } }]],
  ["a.go:Vault.Lock", [{ range: { start: 2, end: 2 } }]],
  ["docs/STYLE.md:0-0", [{ path: "docs/STYLE.md", kind: "file" }]],
  ['["src/cart.py:2", "docs/STYLE.md"]', [{ range: { start: 2, end: 2 } }, { kind: "file" }]],
  ['[{"type": "file", "path": "src/cart.py", "lineStart": 1}]', [{ range: { start: 1, end: 1 } }]],
])("the citation %s is code", async (written, anchors) => {
  const repository = gitRepository({
    "src/cart.py": "class Cart:\n    def total(self):\n        return 1\n",
    "docs/STYLE.md": "Totals\n",
    "a.toml": "[tool.ruff]\nline-length = 99\n",
    "a.go": "type Vault struct{}\nfunc (v *Vault) Lock() {}\n",
  });
  expect((await repository.fact("Totals", written)).citations.map((citation) => citation.anchors[0])).toMatchObject(
    anchors,
  );
});
