import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compareStatements } from "../../../lib/similarity/compare.ts";

const relationByLabel = { "=": "rewording", "!": "contradiction" };
const pairs = readFileSync(new URL("pairs.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => /^[=!~] /.test(line))
  .map((line) => {
    const [a, b] = line.slice(2).split(" | ");
    const found = compareStatements({ text: a, globs: [] }, { text: b, globs: [] });
    return { line, found, expected: relationByLabel[line[0]] };
  });

test("only the known pairs are merged falsely", () => {
  const merged = pairs.filter(({ found }) => found === "rewording" || found === "contradiction");
  expect(merged.filter(({ found, expected }) => found !== expected).map(({ line }) => line)).toEqual([
    "~ Provide icons at 32 px | Provide icons at 64 px",
    "~ Log in as admin | Log as admin",
    "~ Exports with 1000 rows time out | Exports with 5000 rows time out",
    "~ Builds fail with 2 workers | Builds fail with 4 workers",
    "~ Test with 0 items | Test with 1000 items",
  ]);
});

test.each([
  ["rewording", 34],
  ["contradiction", 36],
])("a %s is found in at least %i pairs", (relation, least) => {
  const right = pairs.filter(({ found, expected }) => expected === relation && found === relation);
  expect(right.length).toBeGreaterThanOrEqual(least);
});
