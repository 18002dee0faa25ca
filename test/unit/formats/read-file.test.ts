import { expect, test } from "vitest";
import { readImportFile } from "../../../lib/formats/read-file.ts";
import { isFlaw } from "../../../lib/formats/record.ts";
import { markdownOf } from "../../../lib/formats/write-markdown.ts";

const read = (file) => readImportFile(Buffer.from(file));
const recordsOf = async (file) => (await read(file)).entries.map(({ line: _, ...record }) => record);
const factsOf = async (file) => (await recordsOf(file)).map(({ request }) => request.fact);
const flawsOf = async (file) =>
  (await read(file)).entries.filter(isFlaw).map(({ line, detail }) => `${line} ${detail}`);
const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

const FACT = "The café’s prices are cents";
const memory = (fact) => ({ type: "memory", version: 1, scope: { type: "user" }, fact, citations: ["a.ts:1"] });
const table = (separator = ",") =>
  [
    ["Learning", "Repository", "File", "Pull Request", "URL"],
    [FACT, "shop", "src/a.ts", "12", "https://github.com/acme/shop/pull/12"],
    ['"--force is banned; say ""no"", twice"', "acme/shop", "", "", ""],
  ]
    .map((row) => `${row.join(separator)}\n`)
    .join("");

const samples = {
  memories: lines(memory(FACT), memory("Explain first")),
  "copilot-memories": lines({ id: "1", fact: FACT, citations: ["a.ts:1"], source: { agent: "cli" } }),
  coderabbit: table(),
  mem0: JSON.stringify({ results: [{ id: "1", memory: FACT, metadata: null }] }, null, 2),
  "mcp-memory": lines(
    { type: "entity", name: "The café’s", entityType: "shop", observations: [FACT] },
    { type: "relation", from: "Shop", to: "Redis", relationType: "depends_on" },
  ),
  rules: `---\nglobs: *.ts,src/*.{a,b}\n---\n\n- ${FACT}\n`,
};

test.each(Object.entries(samples))("%s is told by its content, however it was saved", async (format, text) => {
  const clean = await read(text);
  expect([clean.format, clean.entries[0].request.fact]).toEqual([format, FACT]);
  for (const saved of [
    `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    Buffer.from(`\uFEFF${text}`, "utf16le"),
    Buffer.from(text, "utf16le").swap16(),
    Buffer.from(text.replaceAll("’", "\x92"), "latin1"),
  ])
    expect(await read(saved)).toEqual({ ...clean, encoding: expect.any(String) });
  expect(await recordsOf(`\`\`\`\n${text}\n\`\`\`\n`)).toEqual(await recordsOf(text));
});

test("a table that went through a spreadsheet gives the same records", async () => {
  const clean = await recordsOf(table());
  expect(clean.map(({ scope }) => `${scope.owner}/${scope.name}`)).toEqual(["acme/shop", "acme/shop"]);
  for (const saved of [
    table("\t"),
    `sep=;\n${table(";")}`,
    `Our learnings,,,,\n,,,,\n${table().replace("Learning,Repository", " LEARNING , repository_name")},,,,\nTotal,,,2,\n`,
    table().replace("--force", "'--force"),
  ])
    expect(await recordsOf(saved)).toEqual(clean);
  expect(await factsOf("Learning,File\n'use strict' is required,\n")).toEqual(["'use strict' is required"]);
});

test("JSON may be lines, an array or pretty-printed objects", async () => {
  const values = [memory("One } rule"), memory('Another "[" rule')];
  const pretty = values.map((value) => JSON.stringify(value, null, 2));
  for (const saved of [JSON.stringify(values), `[\n${pretty.join(",\n")},\n]`, pretty.join("\n\n")])
    expect(await recordsOf(saved)).toEqual(await recordsOf(lines(...values)));
});

test("every flaw is named by its line and cause, and never by its value", async () => {
  const good = lines(memory("Fine"));
  const file = `${good}{"fact":"hush\n${good}{"fact":hush}\n${lines({ ...memory("hush"), version: 2 })}hush\n`;
  const flaws = [...(await flawsOf(file)), ...(await flawsOf('Learning,File\n"a\nb",c\n\nhush,a,b\n\n"hush,a\n'))];
  expect(flaws.map((flaw) => Number.parseInt(flaw, 10))).toEqual([2, 4, 5, 6, 5, 7]);
  expect(flaws.join()).not.toContain("hush");
  await expect(read("Rule,Repository,File\nUse tabs,shop,a.ts\n")).rejects.toThrow("no Learning column");
  await expect(read(Buffer.from("- ok\n- \xcf\xf0\xe8\xe2\xe5\xf2\n", "latin1"))).rejects.toThrow("Line 2");
  await expect(read(Buffer.alloc(50 * 1024 * 1024 + 1))).rejects.toMatchObject({ code: "too_large" });
});

test("a rule keeps its lead-in, its code and its file's globs", async () => {
  const body = "Never:\n\n- use eval\n- push\n  to main\n\n```\n- no rule\n```\n\nTest with:\n```sh\nnpm test\n```\n";
  expect(await factsOf(body)).toEqual([
    "Never: › use eval",
    "Never: › push\nto main\n```\n- no rule\n```",
    "Test with:\n```sh\nnpm test\n```",
  ]);
  for (const globs of ['applyTo: "a/**,*.{b,c}"', 'paths:\n  - "a/**"\n  - "*.{b,c}"', 'globs: ["a/**", "*.{b,c}"]'])
    expect((await recordsOf(`---\n${globs}\n---\nUse tabs\n`))[0].request.paths).toEqual(["a/**", "**/*.{b,c}"]);
});

test("exported Markdown reads back as the same statements", async () => {
  const facts = [
    "# is no heading",
    "- is no list",
    "1. is no list",
    "Ends in a colon:",
    "[x] is no task",
    "\\n is kept",
  ];
  const exported = facts.map((fact) => ({
    scope: { type: "user" },
    subject: "C#",
    fact,
    citations: [{ type: "file", path: "docs/Road map.md", lineStart: 2, lineEnd: 3 }],
    ibid: { state: "active", paths: ["*.{a,b}"], author: "ann", citationStatuses: ["intact"] },
  }));
  let markdown = "";
  for await (const part of markdownOf(exported)) markdown += part;
  expect((await factsOf(markdown)).sort()).toEqual(facts.sort());
  for (const record of await recordsOf(markdown)) {
    expect(record).toMatchObject({
      scope: { type: "user", login: "ann" },
      request: { subject: "C#", paths: ["*.{a,b}"], citations: ["docs/Road map.md:2-3"] },
    });
  }
});
