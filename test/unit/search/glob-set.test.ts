import fc from "fast-check";
import { expect, test } from "vitest";
import { globMatcher } from "../../../lib/domain/globs.ts";
import { GlobSet } from "../../../lib/search/glob-set.ts";

const matches = (globs: string[], path: string, steps = 1e6) => new GlobSet(globs).matchesAny([path], path, { steps });

test("recall and the pull request check agree on what a glob matches", () => {
  const path = (...names: string[]) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
  const glob = path("a", "b", "**", "*", "*.ts", "?", "[a-b]", "{a,b}", "*.{ts,md}", "{a/b,{b,.c}}", "[id]");
  const property = fc.property(glob, path("a", "b", ".c", "[id]"), path("a.ts", "b.md"), (pattern, folder, file) => {
    for (const globs of [[`${pattern}/*.ts`], [`${pattern}/**/b.*`], [`!${pattern}/*.md`]])
      expect(matches(globs, `${folder}/${file}`)).toBe(globMatcher([`${folder}/${file}`])(globs));
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test("a glob of many stars or choices is answered in few steps", () => {
  expect(matches([`${"*a".repeat(40)}b`], `${"a".repeat(200)}b`, 5000)).toBe(true);
  expect(matches([`${"*a".repeat(40)}b`], `ab${"a".repeat(200)}`)).toBe(false);
  expect(matches([`${"**/".repeat(100)}b`], `${"a/".repeat(200)}b`, 5000)).toBe(true);
  expect(matches(["{a,b}".repeat(200)], "c")).toBe(false);
});
