import { expect, test } from "vitest";
import { GlobSet, rootsOf } from "../../../lib/text/glob/glob-set.ts";

const matches = (globs, path, steps = 1e6) => new GlobSet(globs).matchesAny([path], path, { steps });

test.each([
  ["src/", "src/a.ts src/a/b.ts", "lib/src/a.ts srcs/a.ts"],
  ["src/billing", "src/billing src/billing/a.ts", "src/billing.ts"],
  ["./src/*.ts", "src/a.ts src/.b.ts", "src/a/b.ts src/a.tsx"],
  ["**/*.test.*", "a.test.ts a/b/c.test.js", "a/test.ts"],
  ["app/(shop)/**", "app/(shop)/page.tsx", "app/shop/page.tsx"],
  ["app/[id]/*.tsx", "app/[id]/page.tsx app/i/page.tsx", "app/id/page.tsx"],
  ["app/\\[id\\]/\\@\\(a\\)", "app/[id]/@(a)", "app/i/a app/[id]/a"],
  ["[!a-c]?.md", "d1.md", "a1.md d.md"],
  ["{a/b,{c,.d}}/*.{ts,md}", "a/b/x.ts c/x.md .d/x.ts", "a/x.ts c/x.js"],
  ["*.@(ts|tsx)", "a.ts a.b.tsx", "a.js a.tsts a."],
  ["@(src|lib)/**", "src/a.ts lib/a/b.ts", "app/a.ts"],
  ["**/*.ts?(x)", "a.ts b/a.tsx", "a.tsxx"],
  ["+(a|b)c*(d)", "ac abbacdd", "c acx"],
  ["src/!(*.test).ts", "src/a.ts", "src/a.test.ts"],
  ["v{1..3}/**", "v1/a.ts v3/a/b.ts", "v0/a.ts v4/a.ts v12/a.ts"],
  ["{08..10}-{a..c}", "08-a 10-c", "8-a 09-d"],
  ["src/** !src/legacy/ !**/*.snap", "src/a.ts", "src/legacy/a.ts src/a/b.snap lib/a.ts"],
  ["!docs", "a.ts src/docs/a.ts", "docs/a.md"],
])("%s matches %s, and not %s", (written, taken, left) => {
  const globs = written.split(" ");
  const paths = `${taken} ${left}`.split(" ");
  expect(paths.filter((path) => matches(globs, path))).toEqual(taken.split(" "));
  const isUnderRoot = (path) => rootsOf(globs).some((root) => root === "" || `${path}/`.startsWith(`${root}/`));
  expect(taken.split(" ").filter((path) => !isUnderRoot(path))).toEqual([]);
});

test("a glob of many stars or choices is answered in few steps", () => {
  expect(matches([`${"*a".repeat(40)}b`], `${"a".repeat(200)}b`, 5000)).toBe(true);
  expect(matches([`${"*a".repeat(40)}b`], `ab${"a".repeat(200)}`)).toBe(false);
  expect(matches([`${"**/".repeat(100)}b`], `${"a/".repeat(200)}b`, 5000)).toBe(true);
  expect(matches(["{a,b}".repeat(200)], "c")).toBe(false);
  expect(matches([`${"*(a|aa)".repeat(100)}b`], `b${"a".repeat(900)}`)).toBe(false);
  expect(matches(["{1..999999999}"], "7")).toBe(true);
});

test("among thousands of paths, one that matches is found, and a glob that cannot match costs no steps", () => {
  const paths = [...Array.from({ length: 3000 }, (_, n) => `src/module-${n}.ts`), "db/schema.sql"];
  const among = (glob, allowance) => new GlobSet([glob]).matchesAny(paths, paths.join("\n"), allowance);
  expect(among("**/*.sql", { steps: 10_000 })).toBe(true);
  const allowance = { steps: 10 };
  expect([among("**/*.proto", allowance), allowance.steps]).toEqual([false, 10]);
});
