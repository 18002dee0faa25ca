import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readImportFile, readRuleFile } from "../../../lib/formats/read-file.ts";
import { readRules } from "../../../lib/formats/rules/read-rules.ts";
import { FUZZ_TIMEOUT, fuzz } from "../../support/fuzz.ts";

const entriesOf = async (file) => (await readImportFile(Buffer.from(file))).entries;
const factsOf = async (file) => (await entriesOf(file)).flatMap(({ request }) => request?.fact ?? []);

test.each(["Never do this", "Niemals", "禁止事項", "❌", "Ask first"])(
  "%s stays with the rules below it, however it is written",
  async (label) => {
    for (const [above, part] of [
      [`## ${label}\n\n`, label],
      [`${label}\n---\n`, label],
      [`**${label}**\n`, `**${label}**`],
      [`**${label}**:\n\n`, `**${label}**:`],
      [`${label}：\n`, `${label}：`],
      [`## ${label}\n### Branches\n`, `${label} › Branches`],
    ])
      expect(await factsOf(`${above}- Commit to main\n`), above).toEqual([`${part} › Commit to main`]);
  },
);

test.each([
  ["## 2. Setting up\n- Use tabs\n## Tests\n* Be quick", ["2. Setting up › Use tabs", "Tests › Be quick"]],
  ["# CLAUDE.md\n\nUse tabs.", ["Use tabs."]],
  [
    "**Never stub**:\n- The database\n\n**Tip**: Stub the clock",
    ["**Never stub**: › The database", "**Tip**: Stub the clock"],
  ],
  [
    "Never run the following on production.\n\n    make reset-db",
    ["Never run the following on production.\n    make reset-db"],
  ],
  ["**Never commit secrets.**\n\nUse tabs.", ["**Never commit secrets.**", "Use tabs."]],
  [
    "**Forbidden**\n\nForce pushes.\n\nRebases.\n\n**Fine**\n- Merges",
    ["**Forbidden** › Force pushes.", "**Forbidden** › Rebases.", "**Fine** › Merges"],
  ],
  ["- ```sh\n  make\n  ```\n- Use tabs", ["```sh\nmake\n```", "Use tabs"]],
  [
    "Open no port other than\n443. Other ports are blocked.",
    ["Open no port other than\n443. Other ports are blocked."],
  ],
  ["<!-- a --> - Use tabs\n- <!-- b --> Be brief\n\n<!-- c --> Be kind.", ["Use tabs", "Be brief", "Be kind."]],
  [
    "| Never use | Use |\n|---|---|\n| moment | dayjs |\n| var | let |",
    ["| Never use | Use |\n| moment | dayjs |", "| Never use | Use |\n| var | let |"],
  ],
  ['Settings look like this:\n\n    {"a": 1}\n\n- Use tabs', ['Settings look like this:\n    {"a": 1}', "Use tabs"]],
  ["- Never:\n  - push\n  - rebase\n- Pull", ["Never:\n- push\n- rebase", "Pull"]],
  ["Do:\n- Pull\nDon't:\n- Push", ["Do: › Pull", "Don't: › Push"]],
  ["Do not:\n\nPush to main\n\nUse tabs", ["Do not: › Push to main", "Use tabs"]],
  ["Never:\n1. Run\n```\nreset\n```\n2. Push", ["Never: › Run\n```\nreset\n```", "Never: › Push"]],
  ["#\u00a0Style\n-\u00a0Use tabs\n-\u00a0Be brief", ["Style › Use tabs", "Style › Be brief"]],
  ["<forbidden>\n• Push\n</forbidden>\nUse tabs.", ["<forbidden> › Push", "Use tabs."]],
  ["## Build\n```sh\nmake\n```", ["Build › ```sh\nmake\n```"]],
  ["---\ndescription: When deploying\nalwaysApply: false\n---\n- Tag first", ["When deploying › Tag first"]],
  [
    "<!-- ibid: preferences of ann -->\n# Ann\n## Avoid\n- Pull\n# Mine\n## Avoid\n- Push",
    ["Pull", "Mine › Avoid › Push"],
  ],
])("%j is kept as written", async (file, facts) => {
  expect(await factsOf(file)).toEqual(facts);
});

test("globs are read below a comment too, and one with no slash holds in any folder", async () => {
  const [{ request }] = await entriesOf(
    "<!-- Generated -->\n---\nglobs: *.ts, !*.d.ts, src/*.js\n---\n## Style\n- Use tabs\n",
  );
  expect(request).toMatchObject({ subject: "Style", paths: ["**/*.ts", "!**/*.d.ts", "src/*.js"] });
});

test("what is left out is listed with its line, and a block that is too long is not cut", async () => {
  const entries = await entriesOf(
    `- Use tabs\n\n<!-- Old -->\n\n[a]: https://example.com\n\n${"Be brief. ".repeat(200)}\n\n## Empty\n`,
  );
  expect(entries.map(({ line, code }) => [line, code])).toEqual([
    [1, undefined],
    [7, "too_large"],
    [3, undefined],
    [5, undefined],
    [9, undefined],
  ]);
});

test("a long file, which a worker reads, gives the same rules", async () => {
  const text = `# Rules\n${"- Use tabs\n".repeat(3000)}`;
  expect(await readRuleFile(text)).toEqual(readRules(text));
});

describe("of any document", FUZZ_TIMEOUT, () => {
  const openings = [
    "",
    "",
    "# ",
    "## ",
    "- ",
    "- ",
    "  - ",
    "1. ",
    "> ",
    "    ",
    "\t",
    "| a | ",
    "<!-- ",
    "**",
    "• ",
    "[x]: ",
    "<!-- x --> ",
  ];
  const line = fc.oneof(
    fc.tuple(fc.constantFrom(...openings), fc.constantFrom("", "", ":", ".", "**", " -->", " |")),
    fc.constantFrom("", "", "```", "  ```", "---", "===", "|-|-|", "<rules>", "</rules>"),
  );
  /** Each line has a word of its own, so that it can be traced. */
  const documents = fc
    .array(line, { maxLength: 25 })
    .map((lines) =>
      lines.map((each, index) => (typeof each === "string" ? each : `${each[0]}Word${index}x${each[1]}`)),
    );

  test("every part of a rule stands verbatim in the file, at or above the rule's lines", () =>
    fuzz(documents, (lines) => {
      for (const { trail, text, range } of readRules(lines.join("\n")).rules) {
        for (const part of [...trail, text].flatMap((each) => each.split("\n")))
          expect(
            lines.slice(0, range.end).some((written) => written.includes(part.trim())),
            part,
          ).toBe(true);
      }
    }));

  test("no line is dropped without being reported", () =>
    fuzz(documents, (lines) => {
      const { rules, leftOut, frontMatter } = readRules(lines.join("\n"));
      const kept = rules.flatMap(({ trail, text }) => [...trail, text]).join("\n");
      const isReported = (line) => leftOut.some(({ range }) => range.start <= line && line <= range.end);
      for (const [index, written] of lines.entries()) {
        const word = /Word\d+x/.exec(written)?.[0];
        if (word && index >= frontMatter.range.end)
          expect(kept.includes(word) || isReported(index + 1), written).toBe(true);
      }
    }));
});
