import { describe, expect, test } from "vitest";
import { inSlices } from "../../../lib/base/work.ts";
import { proseFactsOf } from "../../../lib/learning/instructions/prose-facts.ts";
import { proseSourceOf } from "../../../lib/learning/sources.ts";

const textsOf = async (text, path = "AGENTS.md") =>
  (await inSlices(proseFactsOf(proseSourceOf(path), text.split("\n")))).map((fact) => fact.text);

const plainRules = [
  "Use pnpm, not npm.",
  "Amounts are integer cents.",
  "Never edit files in generated/.",
  "Run the linter before each commit.",
  "Indent YAML files with 2 spaces.",
  "All commits must be signed off.",
  "Every bug fix needs a regression test.",
  "Never log a customer's address or card details.",
  "Import local modules with their .ts extension.",
  "Do not use default exports.",
  "Migrations must be reversible.",
  "Use named exports.",
];

describe.each(["AGENTS.md", "CONTRIBUTING.md"])("%s", (path) => {
  test.each(["", "# Contributing\n\n", "# Shop\n\n## Conventions\n\n"])("keeps plain rules below %j", async (above) => {
    expect(await textsOf(above + plainRules.map((rule) => `- ${rule}\n`).join(""), path)).toEqual(plainRules);
    expect(await textsOf(above + plainRules.join("\n\n"), path)).toEqual(plainRules);
  });

  test.each([
    "Add tests for your changes.",
    "Keep each function simple and readable.",
    "Handle errors appropriately.",
    "Shop is a modern library for selling things.",
    "## Backend\n- Storage: Tables: `orders` holds one row for each sale.",
  ])("has no use for %j", async (text) => {
    expect(await textsOf(text, path)).toEqual([]);
  });
});

test.each([
  "## Search\n- Supports fuzzy matching with `~`.",
  "## Layout\n- `cart/` - Shopping cart widgets, their styles and assorted small helpers",
  "## Model\nMain fields:\n- `id`\n- `total`",
  "# Code review\n\n- Always phrase feedback as a question.",
  "# Code review\n\n## Replies\n\n- Use `diff` fences.",
  "# Code review\n\nThings to look for:\n- A default is changed in `settings.py`.",
  `The shop ${"grew over many years and ".repeat(12)}is still growing.`,
])("an instruction file gives nothing for %.50j", async (text) => {
  expect(await textsOf(text)).toEqual([]);
});

test("a reviewer's guide keeps its rules for code and its commands", async () => {
  expect(await textsOf("# Code review\n\n- Never log a token.\n- Reproduce failures with `make check`.")).toEqual([
    "In code review: Never log a token.",
    "Reproduce failures with `make check`.",
  ]);
});

test.each([
  "Please fill in the pull request template.",
  "We use ESLint for linting.",
  "Check that the documentation looks right.",
  "Run `jest` with the `--ci` flag: `jest --ci`",
])("a guide gives nothing for %j", async (text) => {
  expect(await textsOf(text, "CONTRIBUTING.md")).toEqual([]);
});

test.each([
  [
    "Run the style checks. The following commands are equivalent:",
    "make lint\ntox -e lint",
    "Run the style checks: `make lint`",
  ],
  ["If you want to run one test, you can do so as follows:", "pytest -k cart", "To run one test: `pytest -k cart`"],
  ["To lint, just execute:", "make lint", "To lint, run: `make lint`"],
])("%j loses its filler", async (leadIn, commands, text) => {
  expect(await textsOf(`${leadIn}\n\n\`\`\`sh\n${commands}\n\`\`\``, "CONTRIBUTING.md")).toEqual([text]);
});
