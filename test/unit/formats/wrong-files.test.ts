import { expect, test } from "vitest";
import { readImportFile } from "../../../lib/formats/read-file.ts";

const read = (file) => readImportFile(Buffer.from(file));

test.each([
  ["name,email\nAnn,ann@example.com\nBo,bo@example.com\n", "no Learning column"],
  ["name, email\nAnn Lee, ann@example.com\nBo Li, bo@example.com\n", "no Learning column"],
  ["Full name\tAge\nAnn Lee\t30\n", "no Learning column"],
  [
    '/**\n * Adds two numbers.\n */\nimport { a } from "./a.ts";\nexport function add(b) {\n  return a + b;\n}\n',
    "source code",
  ],
  ["# Prints the folder\nimport os\n\ndef main():\n    print(os.getcwd())\n", "source code"],
  ["#!/bin/sh\nmake all\n", "source code"],
  ["<div>\n<h1>Our shop</h1>\n<p>Buy things here</p>\n</div>\n", "HTML"],
  ["---\n# Runs the tests\nname: CI\njobs:\n  test:\n    steps:\n      - run: npm test\n", "YAML"],
  ["- name: Install the server\n  apt:\n    name: nginx\n", "YAML"],
  ["2025-01-02T10:00:00Z INFO server started\n2025-01-02T10:00:01Z WARN disk is full\n", "a log"],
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

test.each(['B is "fine" here,im,', '"B, too",im,', 'B is 5",im,'])(
  "a quote that only %j closes is an error",
  async (row) => {
    const { entries } = await read(
      `Learning,Repository,File\n"Amounts are cents,im,src/money.ts\n${row}\nC holds,im,\n`,
    );
    expect(entries).toMatchObject([{ line: 2, detail: expect.stringContaining("stray quote in line 3") }, { line: 4 }]);
  },
);

test("a cell may still hold lines and quotes", async () => {
  const { entries } = await read('Learning,Repository,File\n\n"""A"", b, c\nand ""d""",im,\nB is "fine",im,\n');
  expect(entries.map(({ request }) => request.fact)).toEqual(['"A", b, c\nand "d"', 'B is "fine"']);
});
