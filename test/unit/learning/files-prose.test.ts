import { expect, test } from "vitest";
import { inSlices } from "../../../lib/base/work.ts";
import { proseFactsOf } from "../../../lib/learning/instructions/prose-facts.ts";
import { proseSourceOf } from "../../../lib/learning/sources.ts";

const factsOf = (text, path = "AGENTS.md") => inSlices(proseFactsOf(proseSourceOf(path), text.split("\n")));
const textsOf = async (text, path?) => (await factsOf(text, path)).map((fact) => fact.text);
const linesOf = ({ places }) => places.map(({ range }) => `${range.start}-${range.end}`).join();

const plainRules = [
  "Use pnpm, not npm.",
  "Amounts are integer cents.",
  "Never edit files in generated/.",
  "Never edit files in vendor/.",
  "The API timeout is 5 seconds.",
  "Handlers validate their input with zod.",
  "No default exports",
  "Prefer `Map<string, T>` in src/**/*.ts and lib/**/*.ts",
  "Read a file before changing it.",
  "Avoid barrel files; this pattern slows the build.",
  "Keep coverage above 80%.",
  "This project uses Postgres 16.",
  "It is fine to skip the slow tests locally.",
  "Tests must pass before you push.",
  "Do not commit secrets.",
  "Use tabs",
  "金額は整数で保存する。",
];

test.each(["", "# Shop\n\n## Money\n\n", "## Rules\n\nFollow these rules:\n\n"])(
  "plain rules are kept in their own words below %j",
  async (above) => {
    expect(await textsOf(above + plainRules.map((rule) => `- ${rule}\n`).join(""))).toEqual(plainRules);
  },
);

test("paragraphs, numbered rules and lines of their own are rules too", async () => {
  const rules = plainRules.slice(0, 4);
  expect(await textsOf(rules.join("\n\n"))).toEqual(rules);
  expect(await textsOf(`## Rules\n${rules.map((rule) => `1. ${rule}`).join("\n")}`)).toEqual(rules);
  const facts = await factsOf(rules.join("\n"), ".cursorrules");
  expect(facts.map(linesOf)).toEqual(["1-1", "2-2", "3-3", "4-4"]);
});

test.each([
  "You are an expert in TypeScript and always write elegant code.",
  "This file provides guidance to coding agents that work here.",
  "## Contents\n- [Running the tests](#tests)\n- [Use of colour](#colour)",
  "- https://example.com/style",
  "@AGENTS.md",
  "../docs/AGENTS.md",
  "## Layout\n- `src/` - Sources\n- `scripts/` - Build scripts",
  "## Example\n- Use the blue button.",
  "This makes the build faster.",
  "Use the helper shown above.",
  "Always pass this flag in CI.",
  "To seed the database, run:",
  "```ts\n// Always use tabs.\n```",
  "Bad:\n\n```ts\nconst total = price * 1.2; // is wrong\n```",
  "```sh\n# Wrong\nnpm i\n# Right\npnpm i\n```",
  "<!--\n- Use tabs.\n-->",
  `${"word ".repeat(500)}so never:\n- Push to main`,
])("no fact: %.60j", async (text) => {
  expect(await textsOf(text)).toEqual([]);
});

test.each([
  ["## Don't\n- Commit to main", "Don't: Commit to main", "1-2"],
  ["## Don't\n### Git\n\n- Commit to main", "Don't: Commit to main", "1-1,4-4"],
  ["## Don't\n- Never commit to main", "Never commit to main", "2-2"],
  ["Never do the following:\n\n- Commit to main", "Never do the following: Commit to main", "1-1,3-3"],
  ["**Never:**\n- Commit to main", "Never: Commit to main", "1-2"],
  ["**Never commit to main.**", "Never commit to main.", "1-1"],
  ["## When editing SQL\n- Add a rollback.", "When editing SQL: Add a rollback.", "1-2"],
  ["- Use tabs\n- Exception: YAML takes spaces.", "Use tabs. Exception: YAML takes spaces.", "1-2"],
  ["## Backend\n- Use 4 spaces.", "Backend: Use 4 spaces.", "1-2"],
  ["Before you push, do the following:\n- Run the linter.", "Before you push: Run the linter.", "1-2"],
  ["# Code review\n\n- Flag each `eval`.", "In code review: Flag each `eval`.", "3-3"],
  ["## Load tests\n- Located in `load/`.", "Load tests: Located in `load/`.", "1-2"],
  ["## Adding a route\n1. Write it.\n2. List it.", "Adding a route: (1) Write it; (2) List it.", "1-3"],
  ["Only import from:\n- `a`\n- `b`", "Only import from: `a`; `b`.", "1-3"],
  [
    "- Seed the **test**\n  [database][db] with:\n  ```sh\n  $ make seed\n  ```",
    "Seed the test database with: `make seed`",
    "1-5",
  ],
  ["```sh\n# run one test\nnpm test -- cart\n```", "Run one test: `npm test -- cart`", "2-3"],
  ["You are a senior engineer. Use tabs. See below for why.", "Use tabs.", "1-1"],
])("%j stands alone", async (written, text, lines) => {
  expect((await factsOf(written)).map((fact) => [fact.text, linesOf(fact)])).toEqual([[text, lines]]);
});

test.each([
  ["api/AGENTS.md", "", ["api/**"]],
  ["app/[id]/CLAUDE.md", "", ["app/?id?/**"]],
  [".claude/CLAUDE.md", "", []],
  [".cursor/rules/ts.mdc", "---\nglobs: *.ts,*.tsx\n---\n", ["**/*.ts", "**/*.tsx"]],
  ["web/.cursor/rules/ts.mdc", "---\nglobs: *.ts\n---\n", ["web/**/*.ts"]],
  [".github/instructions/go.instructions.md", '---\napplyTo: "**/*.go"\n---\n', ["**/*.go"]],
])("the globs of %s", async (path, frontMatter, paths) => {
  expect(await factsOf(`${frontMatter}- Use tabs.`, path)).toMatchObject([{ text: "Use tabs.", paths }]);
});

test("a contributors' guide gives only its rules for code", async () => {
  const guide = `# Contributing
Thanks for helping! Please read our code of conduct.
## Reporting bugs
Always include a failing test in the report.
## Pull requests
1. Fork and clone the repository.
2. Create a branch: \`git checkout -b mine\`
3. Add a line to \`CHANGELOG.md\` for each change that users can see.
4. Sign your commits.
## Releasing
Run \`npm test\` and then tag the commit.`;
  expect(await textsOf(guide, "CONTRIBUTING.md")).toEqual([
    "Add a line to `CHANGELOG.md` for each change that users can see.",
    "Sign your commits.",
  ]);
});

test("reStructuredText loses its roles and keeps its commands", async () => {
  const guide = `=====
Guide
=====

.. _style:

Style
=====

* Docstrings must follow :pep:\`257\` and the \`house style\`_,
  as :file:\`docs/style.rst\` does.

.. Tests must never be written.

Before each commit, run::

    $ tox -e style

To test one module, run:

.. code-block:: console

    $ pytest tests/cart.py
`;
  expect((await factsOf(guide, "CONTRIBUTING.rst")).map((fact) => [fact.subject, fact.text, linesOf(fact)])).toEqual([
    ["Style", "Docstrings must follow PEP 257 and the house style, as `docs/style.rst` does.", "10-11"],
    ["Style", "Before each commit, run: `tox -e style`", "15-17"],
    ["Style", "To test one module, run: `pytest tests/cart.py`", "19-23"],
  ]);
});
