import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { termsOf, termsOfFact } from "../../../lib/citations/terms.ts";
import { selectMemories } from "../../../lib/search/select.ts";
import { compareStatements, keysOf } from "../../../lib/similarity/compare.ts";

const rows = readFileSync(new URL("same-lines.txt", import.meta.url), "utf8")
  .split("\n")
  .map((row) => row.split(" | "));

async function recalled(code, texts, lineOf = (_index) => 1) {
  const items = texts.map((text, index) => ({ id: `${index}`, text, globs: [], createdAt: 0 }));
  const judge = async ({ id, text }): Promise<never> => {
    const codeTerms = [...termsOfFact(text)].filter((term) => termsOf(code).has(term));
    const placements = [{ path: "a.ts", range: { start: lineOf(id), end: lineOf(id) } }];
    const citations = [{ type: "file", anchors: [{ codeTerms, proseTerms: [] }] }];
    return { verdict: "verified", withheld: false, placements, citations } as never;
  };
  const ranked = items.map((item) => ({ item, score: 1 })).values();
  const relations = { replacementsOf: () => [], contradictorsOf: () => [], topicOf: (item) => keysOf(item).topic };
  const { chosen } = await selectMemories({ ranked, targeted: true, judge, ...relations }, 10);
  return chosen.map(({ item }) => item.text);
}

test("different facts about one line stay apart", async () => {
  for (const [label, code, ...texts] of rows) if (label === "apart") expect(await recalled(code, texts)).toEqual(texts);
});

test("some families of rewordings on one line take one place", async () => {
  const families = rows.filter(([label]) => label === "same");
  const places = await Promise.all(families.map(([, code, ...texts]) => recalled(code, texts)));
  expect(places.filter(({ length }) => length === 1).length).toBeGreaterThanOrEqual(8);
});

test("the fuller wording is recalled, and both if they cite different lines", async () => {
  const texts = ["Update orders in a transaction", "Update orders in a database transaction"];
  expect(await recalled("", texts)).toEqual([texts[1]]);
  expect(await recalled("", texts.toReversed())).toEqual([texts[1]]);
  expect(await recalled("", texts, Number)).toEqual(texts);
});

test.each([
  ["Guide › Tests and lint › Run tests", "Guide › Tests and lint › Run lint", "related"],
  ["Guide › Always › Use tabs", "Guide › Never › Use tabs", "related"],
  ["Guide › Never › Use npm", "Guide › Never › Use yarn", "related"],
  ["Guide › Style › Use tabs", "Use tabs", "related"],
  ["Guide › Style › Sort the imports", "Guide › Style › Imports must be sorted", "rewording"],
])("%s, beside %s, is %s", (a, b, relation) => {
  expect(compareStatements({ text: a, globs: [] }, { text: b, globs: [] })).toBe(relation);
});
