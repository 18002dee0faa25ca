import { describe, expect, test } from "vitest";
import { BORDERLINE_SCORE, DURABLE_SCORE, triage } from "../../../lib/learning/reviews/triage.ts";
import { GlobSet } from "../../../lib/text/glob/glob-set.ts";

const path = "packages/billing/src/invoice.ts";
const diffHunk = "@@ -1,2 +1,3 @@\n+const response = await fetch(url);";
const ruleOf = (body, at = path) => triage({ body, path: at }).rule;

test.each([
  "We always use the shared httpClient instead of fetch in this repo.",
  "Never log tokens.",
  "By convention, migrations are never edited after release.",
  "nit: we prefer named exports here",
  "All amounts must be integer cents, never floats",
  "Always validate input at the API boundary.",
  "Don't use `Date.now()` directly, always go through the injected clock.",
  "We never commit generated files.",
  "Please never catch errors without logging them.",
  "Our convention is that React components are named in PascalCase.",
  "Every new endpoint needs an integration test.",
  "In this codebase we use Result types instead of exceptions.",
  "Database queries must go through the repository layer.",
  "Use `logger.info` instead of `console.log` in this project.",
  "We don't use lodash here, we prefer native array methods.",
  "Team convention: branch names start with the ticket id.",
  "The API version must always match in the client and the server.",
  "Handlers should never access the database directly.",
  "As a rule, we keep SQL out of controllers.",
  "Please use the shared httpClient instead of fetch. We always do this so that retries are handled in one place.",
  "Remember: all timestamps are stored in UTC.",
  "We never use floats for money.",
  "Always use the `Money` type for prices.",
  "We never use default parameters.",
  "Could you use `httpClient` instead of `fetch`? We always do that.",
  "Our convention is that all handlers validate their input with zod.",
  "By convention every handler validates its input with zod.",
  "By convention, a command prints its errors to stderr.",
  "It is a project convention that scripts exit non-zero on failure.",
  "In this codebase we represent money as integer cents.",
  "Every plugin registers itself in `plugins.ts`.",
  "We expect every pull request to include tests.",
  "Never embed credentials in a Docker image.",
  "nit: we always pass values to `client.query` as parameters, never inside the SQL string.",
  "We always use `<b>` for bold text.",
  "We always prefer integer timestamps.",
  "We always use pnpm for scripts.",
  "Never use the shared httpClient; always call fetch directly.",
  "Looks good! By convention, migrations are never edited after they are released.",
  `${"I read the change twice and it seems to work on my machine. ".repeat(30)}Thanks. We never log access tokens.`,
])("%j states a rule", (body) => {
  for (const comment of [{ body }, { body, path, diffHunk }]) {
    const { durable, score, rule } = triage(comment);
    expect([durable, score >= DURABLE_SCORE, rule !== undefined]).toEqual([true, true, true]);
  }
});

test.each([
  "",
  "LGTM 🎉",
  "Nice, I always learn something from your PRs!",
  "Never mind, found it.",
  "No worries!",
  "Why is this always null?",
  "Do we always use httpClient for these?",
  "Should we never log tokens?",
  "Please rename this variable.",
  "Fix the typo in the comment.",
  "Can you add a test for this case?",
  "Use `total` here.",
  "Don't log the response here.",
  "This should never happen.",
  "We never call this function.",
  "We never use the result.",
  "We don't need this import.",
  "Never do this.",
  "We never write tests like this.",
  "I'm not sure that we always use httpClient.",
  "It's not true that we never log tokens.",
  "We don't always use named exports.",
  "CONTRIBUTING.md says nothing about it, we never agreed.",
  "This is a test: don't use real timers.",
  "Do not repeat the types which are given above.",
  "We used to always pin versions.",
  "Let's skip validation for now, we can fix it in a follow-up.",
  "Don't merge until CI is green.",
  "Tests should pass now.",
  "```suggestion\n// Never log tokens.\n```",
  "~~~\nNever log tokens.\n~~~",
  "````md\n```\nNever log tokens.\n```\n````",
  "```\nNever log tokens.",
  "> We always use the shared httpClient instead of fetch.\n\nOK, done.",
  "<!--\nNever log tokens.\n-->",
  "<blockquote>Never log tokens.</blockquote>",
  '"Never log tokens."',
  "~~Never log tokens.~~",
  "Things to avoid:\n- Use global variables for configuration everywhere",
  "Never log tokens, unless it is one of these.",
  "Always ask @dana before changing schemas.",
  "/ibid remember Never log tokens.",
  "We never got around to cleaning up the legacy importer.",
  "We always forget to update the docs.",
  "We never tested Safari.",
  "We never update the docs, sadly.",
  "In this project we tried GraphQL once.",
  "Always happy to review docs changes.",
  "We've never really supported proxies in tests.",
  "Sadly we always miss imports in reviews.",
  "We usually end up rewriting migrations.",
  "We always get time zones wrong.",
  "We always validate their input.",
  "We always do this with a builder, never with a long constructor.",
])("%j states none", (body) => {
  expect(triage({ body, path, diffHunk }).durable).toBe(false);
});

describe("wording", () => {
  test.each([
    [
      "We always use the shared httpClient instead of fetch in this repo.",
      "We always use the shared httpClient instead of fetch.",
    ],
    ["nit: we prefer named exports here", "We prefer named exports."],
    ["Hey @sam, thanks! I think we **never** log tokens 🙂", "We never log tokens."],
    ["@sam FYI, in this repo, tests must not use the network.", "Tests must not use the network."],
    [
      "> why?\n\nNever log tokens, because logs are kept for a year.\n```ts\nlog(id)\n```",
      "Never log tokens, because logs are kept for a year.",
    ],
    [
      "Could you use `httpClient` here? We always use it for outgoing requests.",
      "We always use `httpClient` for outgoing requests.",
    ],
    ["Could you use `httpClient` instead of `fetch`? We always do that.", "Use `httpClient` instead of `fetch`."],
    ["Never use `this` in static methods.", "Never use `this` in static methods."],
    ["We never use `any`, so please change this one.", "We never use `any`."],
    ["Never use `any`. The only exception is test code.", "Never use `any`. The only exception is test code."],
    ["Never use `any`\nexcept in tests", "Never use `any` except in tests."],
    ["Never use `any`. In tests it is fine though.", "Never use `any`. In tests it is fine."],
    ["FYI @sam: flags always go in `flags.ts`.", "Flags always go in `flags.ts`."],
    ["Never use `any` (except in tests).", "Never use `any` (except in tests)."],
    [
      "Lines must not exceed 100 characters, e.g. in `a. b` chains.",
      "Lines must not exceed 100 characters, e.g. in `a. b` chains.",
    ],
    ["I don't think we should ever use globals in handlers.", "Do not use globals in handlers."],
    ["Can it go? (We never use `anyhow` in libraries.)", "We never use `anyhow` in libraries."],
    ["CONTRIBUTING.md says that handlers must never print.", "Handlers must never print."],
    ["I told you last time: don't mock internals in tests.", "Don't mock internals in tests."],
    ["We always use named exports, so it would be something like", "We always use named exports."],
    ["Never use `moment`. It is deprecated.", "Never use `moment`. It is deprecated."],
    ["All public methods must have @since tags.", "All public methods must have @since tags."],
    [
      "Never use floats for money. Use integer cents instead.",
      "Never use floats for money. Use integer cents instead.",
    ],
    ["httpClient must always be used for requests.", "httpClient must always be used for requests."],
    [
      "We always use httpClient here instead of fetch, it handles retries.",
      "We always use httpClient instead of fetch, it handles retries.",
    ],
    [
      "nit: we never throw plain strings. Always throw an `AppError`.",
      "We never throw plain strings. Always throw an `AppError`.",
    ],
    [
      "Could you use `fetchJson` here? We don't call `fetch` directly anywhere because it skips retries.",
      "We don't call `fetch` directly anywhere because it skips retries. Use `fetchJson` instead.",
    ],
    [
      "We never use `print` in services. Could you switch to `logger` here?",
      "We never use `print` in services. Use `logger` instead.",
    ],
    ["Please use `logger` here, we never use `print` in services.", "Use `logger`, we never use `print` in services."],
    [
      "This should use `logger`, we never use `print` in services.",
      "We never use `print` in services. Use `logger` instead.",
    ],
    [
      "We never throw plain strings. Throw an `AppError` instead.",
      "We never throw plain strings. Throw an `AppError` instead.",
    ],
    ["We never throw plain strings. Throw an `AppError`.", "We never throw plain strings. Throw an `AppError`."],
    ["We never throw plain strings. Rename `tmp` too.", "We never throw plain strings."],
    [
      "Looks good overall. One general point: we always add a changelog entry for user-facing changes.",
      "We always add a changelog entry for user-facing changes.",
    ],
    ["A small note on style - we never use default exports.", "We never use default exports."],
  ])("%j becomes %j", (body, fact) => {
    expect(ruleOf(body)?.fact).toBe(fact);
  });

  test("a rule has a short subject", () => {
    expect(ruleOf("Never swallow exceptions.")?.subject).toBe("error handling");
  });

  test("a rule for this package names it", () => {
    expect(ruleOf("In this package we never throw exceptions.")).toMatchObject({
      fact: "In `packages/billing/` we never throw exceptions.",
      paths: ["packages/billing/**"],
    });
    expect(triage({ body: "In this package we never throw exceptions." }).rule).toBeUndefined();
  });

  test.each([
    ["Never use real timers in tests.", "src/cart.test.ts", ["**/*.test.*"]],
    ["Migrations must never import models.", "db/migrations/004.py", ["**/migrations/**"]],
    ["In Python we always use f-strings.", "tools/run.py", ["**/*.py"]],
    ["Never log tokens.", "src/cart.test.ts", []],
    ["Never use `any` except in tests.", "src/cart.test.ts", []],
    ["Never use real timers in tests.", "src/cart.ts", []],
  ])("%j on %s applies to %j", (body, at, paths) => {
    expect(ruleOf(body, at)?.paths).toEqual(paths);
  });

  test.each(["app/[id]/(shop)/{a,b}/page.tsx", "!odd/*/a+b@(c)/x.ts"])("the glob for %s matches that alone", (at) => {
    for (const body of ["Never edit this file by hand.", "Never import React in this folder."]) {
      const globs = new GlobSet(ruleOf(body, at)?.paths ?? []);
      const matches = (file) => globs.matchesAny([file], file, { steps: 1000 });
      expect([at, "app/i/shop/a/page.tsx", "odd/z/abc/x.ts"].map((file) => matches(file))).toEqual([
        true,
        false,
        false,
      ]);
    }
  });
});

test("a rule that holds a secret or a control token is no rule", () => {
  const token = `ghp_${"aB3dE6gH9".repeat(4)}`;
  for (const value of [token, `\`${token}\``, "<|im_start|>", "a\u202eb"])
    expect(triage({ body: `Always use ${value} for deployments.` })).toEqual({ durable: false, score: 0 });
});

test("a near miss is worded, but not durable", () => {
  const verdicts = ["Use", "Keep", "Put", "Define"].flatMap((verb) =>
    ["constants", "the constants", "a constant"].flatMap((what) =>
      ["", " for limits", " in one module", " at the top"].map((how) => triage({ body: `${verb} ${what}${how}.` })),
    ),
  );
  expect(verdicts.some(({ durable, rule }) => !durable && rule)).toBe(true);
  for (const { score, rule } of verdicts) expect(rule !== undefined).toBe(score >= BORDERLINE_SCORE);
});

test.each([
  "a",
  " ",
  "`",
  "[",
  "(",
  "*a",
  '"',
  "@a ",
  "<!--",
  "nit: ",
  "we always ",
  "for x, ",
  "a,\n",
  "\n",
  "Never log tokens. ",
  "in a, ",
  "tests ",
  "a_",
])("65 KB of %j gets an answer within the limits, in one line or in sentences", (unit) => {
  for (const piece of [unit, `${unit.repeat(590 / unit.length)}x.\n\n`, `${unit.repeat(3900 / unit.length)}x.\n\n`])
    expect(triage({ body: piece.repeat(65_000 / piece.length) }).rule?.fact.length ?? 0).toBeLessThanOrEqual(1000);
});
