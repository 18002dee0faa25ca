import { expect, test } from "vitest";
import { findCoChanges } from "../../../lib/learning/history/co-changes.ts";

const times = (count, ...paths) => Array.from({ length: count }, () => paths);
const groupsOf = (commits, existing = commits.flat()) => findCoChanges(commits, new Set(existing));

test("files that nearly always change together are one group, the best supported first", () => {
  const groups = groupsOf([...times(5, "b", "a"), ["a"], ...times(20, "x", "y", "z")]);
  expect(groups).toMatchObject([
    { paths: ["x", "y", "z"], together: 20, total: 20 },
    { paths: ["a", "b"], together: 5, total: 6 },
  ]);
  expect(groups[1].confidence).toBeCloseTo(0.44, 2);
});

test("mass commits count neither for nor against", () => {
  const sweep = Array.from({ length: 40 }, (_, index) => `file${index}`);
  expect(groupsOf([...times(5, "a", "b"), ...times(9, "a", ...sweep)])).toMatchObject([{ together: 5, total: 5 }]);
});

test.each([
  ["too few commits", times(3, "a", "b")],
  ["one direction only", [...times(6, "a", "b"), ...times(6, "a")]],
  ["a lock file", times(9, "package.json", "pnpm-lock.yaml")],
  ["a changelog", times(9, "version.py", "CHANGES.rst")],
  ["a snapshot", times(9, "a.test.ts", "__snapshots__/a.test.ts.snap")],
  ["workflows", times(9, ".github/workflows/a.yml", ".github/workflows/b.yml")],
  ["bumped dependencies", times(9, "a/package.json", "b/package.json")],
])("no group for %s", (_, commits) => {
  expect(groupsOf(commits)).toEqual([]);
});

test("a deleted file is in no group, and source files are not taken for locks or changelogs", () => {
  expect(groupsOf(times(9, "a", "b"), ["a"])).toEqual([]);
  expect(groupsOf(times(9, "file-lock.ts", "history.ts"))).toHaveLength(1);
});
