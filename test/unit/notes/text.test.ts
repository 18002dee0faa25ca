import fc from "fast-check";
import { expect, test } from "vitest";
import { composeBriefing, withBriefing } from "../../../lib/domain/notes/briefing.ts";
import { insertAfter, replaceOnce, viewLines } from "../../../lib/domain/notes/edits.ts";

test.each([
  ["", 0, "a", "a"],
  ["", 0, "a\n", "a\n"],
  ["a\nb\n", 2, "c", "a\nb\nc\n"],
  ["a\nb", 2, "c", "a\nb\nc"],
  ["a\nb", 1, "c\nd\n", "a\nc\nd\nb"],
  ["a", 1, "", "a\n\n"],
])("inserting into %j after line %i the text %j gives %j", (text, line, addition, expected) => {
  expect(insertAfter(text, line, addition).text).toBe(expected);
});

test("a replacement keeps a note's Windows line ends", () => {
  expect(replaceOnce("a\r\nb\r\n", "a\nb", "c\nd").text).toBe("c\r\nd\r\n");
});

test("lines outside the note, and matches that overlap, are refused", () => {
  expect(() => insertAfter("a\n", 2, "b")).toThrow("from 0 to 1");
  expect(() => replaceOnce("aaa", "aa", "b")).toThrow("more than once");
  for (const range of [
    [0, 1],
    [3, 4],
    [2, 1],
  ])
    expect(() => viewLines("n", "a\nb\n", range)).toThrow("has 2 lines");
  for (const last of [-1, 9]) expect(viewLines("n", "a\nb\n", [2, last])).toBe("n (2 lines)\n     2\tb");
});

test("within any budget, each line of each note is shown, named or counted", async () => {
  const note = fc.tuple(fc.array(fc.stringMatching(/^[a-z ]{0,90}$/), { maxLength: 30 }), fc.nat(300));
  const property = fc.asyncProperty(
    fc.array(note, { minLength: 1, maxLength: 40 }),
    fc.integer({ min: 600, max: 9000 }),
    async (drawn, maxChars) => {
      const files = drawn.map(([shown, more], n) => ({ path: `/memories/${n}.md`, lines: shown.length + more, shown }));
      const text = composeBriefing({ files, waiting: 0 }, maxChars);
      const isWhole = ({ path, shown, lines }) =>
        shown.length === lines && text.includes(`## ${path}\n${shown.join("\n")}\n`);
      const unnamed = files.filter((file) => !isWhole(file) && !text.includes(`- ${file.path} (`));
      expect(Number(/- (\d+) more:/.exec(text)?.[1] ?? 0)).toBeGreaterThanOrEqual(unnamed.length);
      const recall = async (room = maxChars) => ({ text: "m".repeat(room), notes: { files, waiting: 0 } });
      expect(Math.max(text.length, (await withBriefing(recall, maxChars)).text.length)).toBeLessThanOrEqual(maxChars);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 200 });
});
