import { expect, test } from "vitest";
import { readImportFile } from "../../../lib/formats/read-file.ts";

const read = (file) => readImportFile(Buffer.from(file));

test.each([
  ["name,email\nAnn,ann@example.com\nBo,bo@example.com\n", "no Learning column"],
  ["name, email\nAnn Lee, ann@example.com\nBo Li, bo@example.com\n", "no Learning column"],
  ["Full name\tAge\nAnn Lee\t30\n", "no Learning column"],
  [
    '/**\n * Adds two numbers.\n */\nimport { a } from "./a.ts";\nexport function add(b) {\n  return a + b;\n}\n',
    "line \\d is not Markdown prose",
  ],
  ["# Prints the folder\nimport os\n\ndef main():\n    print(os.getcwd())\n", "line \\d is not Markdown prose"],
  ["#!/bin/sh\nmake all\n", "line \\d is not Markdown prose"],
  ["<div>\n<h1>Our shop</h1>\n<p>Buy things here</p>\n</div>\n", "line 2 is not"],
  ["---\n# Runs the tests\nname: CI\njobs:\n  test:\n    steps:\n      - run: npm test\n", "is not Markdown prose"],
  ["- name: Install the server\n  apt:\n    name: nginx\n", "is not Markdown prose"],
  ["2025-01-02T10:00:00Z INFO server started\n2025-01-02T10:00:01Z WARN disk is full\n", "line 1 is not"],
])("%j is refused, with the known formats", async (file, cause) => {
  await expect(read(file)).rejects.toThrow(new RegExp(`no known format.*${cause}.*CodeRabbit.*Markdown`));
});

test.each([
  "Use tabs",
  "Use tabs, not spaces\nBe brief, be kind\n",
  "use tabs;\nnever push to main;\nkeep it short\n",
  "Language: TypeScript\nIndent: tabs\n",
  "- style: use tabs\n- tests: run them\n",
  "Call `f(a,b);` first.\nKeep files under 1,000 lines.\n",
  "Test like this:\n\n    const a = f();\n    expect(a);\n    done();\n",
  "Test with:\n```js\nconst a = f();\nexpect(a);\n```\n",
  "<rules>\nUse tabs.\n</rules>\n",
  "タブを使ってください。\n",
])("%j is a rule file", async (file) => {
  expect((await read(file)).entries[0].request.fact).toBeTruthy();
});

test.each(['B is "fine" here,im,', '"B, too",im,'])("a quote that only %j closes is an error", async (row) => {
  const { entries } = await read(`Learning,Repository,File\n"Amounts are cents,im,src/money.ts\n${row}\nC holds,im,\n`);
  expect(entries).toMatchObject([{ line: 2, detail: expect.stringContaining("invalid closing quote") }, { line: 4 }]);
});

test.each([
  ['[\n{"fact":"a"},\n{"fact" "b"}\n]', 3, "colon expected"],
  ['{"results":[\n{"memory":"a"},\n{"memory":"b"}\n', 3, "cut short"],
  ['[\n{"fact":"a"}\n', 2, "cut short"],
  ['{"fact":"a\n{"fact":"b"}\n', 1, "unexpected end of string"],
  [`{"fact":${"[".repeat(99)}`, 1, "nested"],
])("%j has a syntax error in line %i", async (file, line, cause) => {
  expect((await read(file)).entries).toContainEqual({
    line,
    code: "invalid_request",
    detail: expect.stringContaining(cause),
  });
});

test("a cell may still hold lines and quotes", async () => {
  const { entries } = await read('Learning,Repository,File\n\n"""A"", b, c\nand ""d""",im,\nB is "fine",im,\n');
  expect(entries.map(({ request }) => request.fact)).toEqual(['"A", b, c\nand "d"', 'B is "fine"']);
});
