import { expect, test } from "vitest";
import { readImportFile } from "../../../lib/formats/read-file.ts";
import { markdownOf } from "../../../lib/formats/write-markdown.ts";

/** Exports the memories, given oldest first, and reads them back. */
async function exported(...memories) {
  const lines = memories.map(([fact, { subject = "general", ...ibid } = {}], index) => ({
    scope: { type: "user" },
    subject,
    fact,
    citations: [],
    ibid: { state: "active", paths: [], author: "ann", createdAt: new Date(index * 1000).toISOString(), ...ibid },
  }));
  let [markdown, leftOut] = ["", 0];
  for await (const part of markdownOf(lines, (count) => (leftOut = count))) markdown += part;
  const facts = (await readImportFile(Buffer.from(markdown))).entries.map(({ request }) => request.fact);
  expect(leftOut).toBe(memories.length - facts.length);
  return facts.sort();
}

const [USE, AVOID] = ["Use semicolons.", "Do not use semicolons."];
const verified = { verification: "verified" };

test.each([
  ["the newer", {}, {}, [AVOID]],
  ["the verified", verified, {}, [USE]],
  ["both if both are verified", verified, verified, [AVOID, USE]],
  ["both under two subjects", { subject: "java" }, { subject: "go" }, [AVOID, USE]],
  ["one if a subject is general", { subject: "java" }, {}, [AVOID]],
  ["both for different files", { paths: ["*.java"] }, { paths: ["*.go"] }, [AVOID, USE]],
])("of a contradiction, Markdown has %s", async (_, older, newer, facts) => {
  expect(await exported([USE, older], [AVOID, newer])).toEqual(facts);
});

test("a statement is written once, and its rewordings lose with it", async () => {
  expect(await exported([USE, verified], ["Always use semicolons."])).toEqual([USE]);
  expect(await exported([USE], ["Always use semicolons."], [AVOID])).toEqual([AVOID]);
});

test("more than four variants are a list", async () => {
  const variants = [2, 3, 4, 5, 6].map((seconds) => [`The timeout is ${seconds} seconds.`]);
  expect(await exported(...variants)).toEqual(variants.flat());
  expect(await exported(...variants.slice(1))).toEqual(variants[4]);
});

test.each(["Never do this", "Avoid", "**Forbidden**", "Do not:", "learning, file"])(
  "the subject %s changes no statement",
  async (subject) => {
    expect(await exported([USE, { subject }], ["**Be brief**", { subject }])).toEqual(["**Be brief**", USE]);
  },
);
