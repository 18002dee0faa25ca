import { expect, test } from "vitest";
import { readImportFile } from "../../lib/formats/read-file.ts";
import { parseJson } from "../../lib/server/api/body.ts";

test("a body of too many fields is refused, though the same signs inside a string are text", () => {
  const many = { paths: Array(10_000).fill({}) };
  expect(() => parseJson(Buffer.from(JSON.stringify(many)))).toThrow(/10,000 fields/);
  const quoted = { snippet: `\\"${JSON.stringify(many)}` };
  expect(parseJson(Buffer.from(JSON.stringify(quoted)))).toEqual(quoted);
});

test("an imported record of too many fields fails alone", async () => {
  const records = [{ fact: "Use tabs", other: Array(20_000).fill({}) }, { fact: "Be brief" }];
  const { entries } = await readImportFile(Buffer.from(records.map((record) => JSON.stringify(record)).join("\n")));
  expect(entries).toMatchObject([{ line: 1, code: "too_large" }, { request: { fact: "Be brief" } }]);
});

test("a row wider than a spreadsheet is refused by its line", async () => {
  const file = `Learning,Repository\nUse tabs${",".repeat(16_384)}\n`;
  await expect(readImportFile(Buffer.from(file))).rejects.toThrow(/Line 2 .* 16,384 cells/);
});
