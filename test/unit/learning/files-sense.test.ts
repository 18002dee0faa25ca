import { describe, expect, test } from "vitest";
import { inSlices } from "../../../lib/base/work.ts";
import { proseFactsOf } from "../../../lib/learning/instructions/prose-facts.ts";
import { proseSourceOf } from "../../../lib/learning/sources.ts";

const factsOf = (text, path = "AGENTS.md") => inSlices(proseFactsOf(proseSourceOf(path), text.split("\n")));
const textsOf = async (text, path?) => (await factsOf(text, path)).map((fact) => fact.text);

const ORDER = "Add dependencies to `cart/`.";
const labels = [
  "Ask first",
  "Needs sign-off",
  "Requires a second review",
  "Check with a maintainer before",
  "Talk to the owners before you do any of the following",
  "What we will not accept",
  "We won't merge these",
  "Things that get a change rejected",
  "Pre-approval",
  "High-risk work",
  "Avoid",
  "Anti-pattern",
  "Common mistakes",
  "Bad",
  "Wrong",
  "Pitfalls",
  "Danger zone",
  "Out of scope",
  "Non-goals",
  "Rejected",
  "Only when offline",
  "Maintainers only",
  "If the lock file is broken",
  "Steps before a release",
  "Allowed without asking",
  "⚠️ Packages",
  "🚫 Packages",
  "❌ Packages",
];
const layouts = (label) => [
  `## ${label}\n\n- `,
  `## ${label}\n\n`,
  `## ${label}\n### Shop\n#### Cart\n- `,
  `**${label}**\n- `,
  `**${label}**\n\n**Shop**\n- `,
  `**${label}:**\n\n1. `,
  `${label}:\n- `,
  `${label}\n\n- `,
  `- ${label}:\n  - `,
  `- ${label}\n  - `,
  `- **${label}**\n  - `,
];

describe.each(["AGENTS.md", "CONTRIBUTING.md"])("%s", (path) => {
  test.each(labels)("an order below %j carries it or is left out", async (label) => {
    for (const above of layouts(label))
      for (const text of await textsOf(above + ORDER, path))
        if (text.includes("`cart/`")) expect.soft(text, above).toContain(label);
  });

  test.each([
    `- ~~${ORDER}~~`,
    `- ~~${ORDER}~~ (dropped in version 2)`,
    `- <del>${ORDER}</del>`,
    `- ~~For the shop:~~\n  - ${ORDER}`,
    `## ~~Packages~~\n- ${ORDER}`,
    `## Deprecated (no longer applies)\n### Packages\n- ${ORDER}`,
    "## Deprecated\n- Never edit `cart/`.",
    `## Old rules\n- ${ORDER}`,
    `## Packages (obsolete)\n- ${ORDER}`,
    `## Packages\nThis section no longer applies.\n\n- ${ORDER}`,
    `These rules are outdated:\n- ${ORDER}`,
    `- ${ORDER} (superseded)`,
  ])("%j was taken back", async (text) => {
    expect(await textsOf(`${text}\n\n## Money\n- Amounts are integer cents.`, path)).toEqual([
      "Amounts are integer cents.",
    ]);
  });
});

test.each([
  [
    "## Limits\n### ✅ Always\n- Use tabs.\n### ⚠️ Ask first\n- Schema changes\n### 🚫 Never\n- Commit keys",
    ["Use tabs.", "⚠️ Ask first: Schema changes", "🚫 Never: Commit keys"],
  ],
  ["## Ask first\n- Drop a table\n- Never drop `orders`.", ["Ask first: Drop a table", "Never drop `orders`."]],
  ["## Rejected\n- Never use `any`.", ["Rejected: Never use `any`."]],
  ["## Never\n### Exceptions\n- Push a tag to `main`.", ["Never: Exceptions: Push a tag to `main`."]],
  ["These need approval.\n\n- Delete `db/`.", ["These need approval: Delete `db/`."]],
  ["- Ask first:\n- Delete `db/`.\n- Do:\n- Use tabs.", ["Ask first: Delete `db/`.", "Use tabs."]],
  ["We dread the following:\n- Edit `db/`.", ["We dread the following: Edit `db/`."]],
  ["Do not edit `gen/`:\n\nUse tabs.", ["Do not edit `gen/`.", "Use tabs."]],
  ["- Use ~~yarn~~ pnpm.\n- ~~Use spaces.~~ Use tabs.", ["Use pnpm.", "Use tabs."]],
  ["- Write `~~x~~` to strike a word.", ["Write `~~x~~` to strike a word."]],
  ["## Code\n- Commits follow Conventional Commits.", ["Commits follow Conventional Commits."]],
  ["## Load tests\nUseful commands:\n- `make warm`\n- `make load`", ["Load tests: `make warm`; `make load`."]],
  [
    "## Index\nIf the module is public, list it in `api.rst`.",
    ["Index: If the module is public, list it in `api.rst`."],
  ],
  [
    "```sh\nmake all  # Build the shop\nmake wipe  # Never run this in production\nmake e2e  # Drive the browser\n```",
    ["Build the shop: `make all`", "Never run `make wipe` in production", "Drive the browser: `make e2e`"],
  ],
  [
    "```sh\nmake all # Build the shop\n\n# Ask first\nmake wipe # Empty the tables\n```",
    ["Build the shop: `make all`"],
  ],
])("%j keeps its sense", async (text, facts) => {
  expect(await textsOf(text)).toEqual(facts);
});

test.each([
  ["alwaysApply: false\ndescription: Use only when shipping", ["Only when shipping: Use tabs."]],
  ["alwaysApply: false\ndescription: >\n  SQL style. Apply when\n  editing SQL.", ["When editing SQL: Use tabs."]],
  ["trigger: model_decision\ndescription: For hotfixes only", ["For hotfixes only: Use tabs."]],
  ["alwaysApply: false\ndescription: House style", ["Use tabs."]],
  ["alwaysApply: true\ndescription: Use when coding", ["Use tabs."]],
  ["alwaysApply: false\nglobs: *.go", ["Use tabs."]],
  [`alwaysApply: false\ndescription: Use when ${"very ".repeat(30)}tired`, []],
  ["description:\nglobs:\nalwaysApply: false", []],
  ["trigger: manual\ndescription: House style", []],
])("front matter %j", async (frontMatter, facts) => {
  expect(await textsOf(`---\n${frontMatter}\n---\n- Use tabs.`, ".cursor/rules/a.mdc")).toEqual(facts);
});

test("in a nested file, here is its folder", async () => {
  const text = "- Code here must not call `fetch`.\n- Keep this folder flat.\n- Use the list [here](https://a.test).";
  expect(await textsOf(text, "ui/AGENTS.md")).toEqual(["Code in `ui/` must not call `fetch`.", "Keep `ui/` flat."]);
});

test("a guide gives no lone step of a task", async () => {
  const guide = "## Adding a currency\n1. Pick its symbol.\n2. Document it in `money.md`.";
  expect(await textsOf(guide, "CONTRIBUTING.md")).toEqual([]);
});

test("the entry for a name is not the subject of what follows it", async () => {
  const facts = await factsOf("## Tests\n### `seed`\n`seed` must be even.\n\n`test/old/` must not be edited.");
  expect(facts.map(({ subject }) => subject)).toEqual(["seed", "Tests"]);
});
