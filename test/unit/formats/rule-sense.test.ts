import { expect, test } from "vitest";
import { readImportFile } from "../../../lib/formats/read-file.ts";

const requestsOf = async (file) => (await readImportFile(Buffer.from(file))).entries.map(({ request }) => request);
const factsOf = async (file) => (await requestsOf(file)).map(({ fact }) => fact);

test.each(["Never do this", "Don't", "Don’ts", "Avoid", "Forbidden", "Anti-patterns", "What NOT to do", "❌ Git"])(
  "%s stays with the rules below it, however it is written",
  async (label) => {
    for (const above of [
      `## ${label}\n\n`,
      `${label}\n---\n`,
      `**${label}**\n`,
      `**${label}:**\n`,
      `${label}:\n`,
      `- ${label}:\n  `,
      `- **${label}**\n  `,
      `## ${label}\n### Branches\n`,
    ])
      expect(await factsOf(`${above}- Commit to main\n`), above).toEqual([`${label}: Commit to main`]);
  },
);

test.each([
  [
    "## Don't\n- Never push\n- No force pushes\n- Keys must not leak",
    ["Never push", "No force pushes", "Keys must not leak"],
  ],
  ["Do not:\n- Don't push", ["Don't push"]],
  ["In tests, never:\n- Do not sleep", ["In tests: Do not sleep"]],
  ["## Never\n- Commit code that does not build", ["Never: Commit code that does not build"]],
  ["## Anti-patterns\n- No tests", ["Anti-patterns: No tests"]],
  ["## Do's and don'ts\n- Use tabs\n### Don't\n- Push\n### Do\n- Pull", ["Use tabs", "Don't: Push", "Pull"]],
  ["## Do / Don't\n- Use tabs\n## Patterns and anti-patterns\n- Pull", ["Use tabs", "Pull"]],
  ["## Avoid\n- Push\n\n**Instead**\n- Pull\n## Style\n- Use tabs", ["Avoid: Push", "Pull", "Use tabs"]],
  ["## Avoid\nIn tests:\n- Sleep\n\nInstead:\n- Poll", ["Avoid: In tests: Sleep", "Instead: Poll"]],
  ["Do:\n- Pull\nDon't:\n- Push", ["Do: Pull", "Don't: Push"]],
  ["- Pull\n**Forbidden**\n- Push", ["Pull", "Forbidden: Push"]],
  ["Never do the following.\n\n- Push", ["Never do the following: Push"]],
  ["Do not:\n\nPush to main", ["Do not: Push to main"]],
  ["Never use var.\n\n- Use tabs", ["Never use var.", "Use tabs"]],
  ["- Never use var\n  - Use const instead", ["Never use var", "Use const instead"]],
  ["- **Never push**\n- Install with\n  **pnpm**", ["**Never push**", "Install with **pnpm**"]],
  [
    "**Before a commit:**\n- Lint\n\n**Test with:**\n```\nnpm test\n```",
    ["Before a commit: Lint", "Test with:\nnpm test"],
  ],
  ["<!-- ibid: preferences of ann -->\n# Ann\n## Avoid\n- Pull\n# Mine\n## Avoid\n- Push", ["Pull", "Avoid: Push"]],
])("%j keeps its sense", async (file, facts) => {
  expect(await factsOf(file)).toEqual(facts);
});

test("a line that is only bold text is a subject", async () => {
  expect(await requestsOf("**Style**\n\n- Use tabs\n")).toMatchObject([{ subject: "Style", fact: "Use tabs" }]);
});

test.each(["Ask first", "What we will not accept", "Only when offline"])(
  "%s stays with its rules too",
  async (label) => {
    for (const above of [`## ${label}\n`, `## ${label}\n### Git\n`, `**${label}:**\n`, `${label}:\n`])
      expect(await factsOf(`${above}- Commit to main\n`), above).toEqual([`${label}: Commit to main`]);
  },
);

test("a glob with no slash holds in any folder", async () => {
  expect(await requestsOf("---\nglobs: *.ts, !*.d.ts, Makefile, src/*.js\n---\n- Use tabs\n")).toMatchObject([
    { paths: ["**/*.ts", "!**/*.d.ts", "**/Makefile", "src/*.js"] },
  ]);
});
