import { expect, test } from "vitest";
import { confidenceOf } from "../../../lib/domain/learning.ts";

const remark = (outcome, linesChanged, authorId = 1n) => ({ score: 0.55, outcome, linesChanged, authorId });

test("what a pull request shows moves a suggestion above or below its words", () => {
  const rising = [
    [remark("abandoned", false)],
    [remark("merged", false)],
    [remark("open", false)],
    [remark("merged", null)],
    [remark("open", true)],
    [remark("merged", true)],
    [remark("merged", true), remark("open", false, 2n)],
  ].map(confidenceOf);
  expect(rising).toEqual([...new Set(rising)].sort());
  expect(rising[2]).toBeCloseTo(0.55);
  expect(rising[1]).toBeLessThan(0.5);
});

test("a writer who repeats themselves adds nothing", () => {
  expect(confidenceOf([remark("open", false), remark("open", false)])).toBeCloseTo(0.55);
});
