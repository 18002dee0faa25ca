import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isSensitiveFile } from "../../lib/domain/guard/sensitive-files.ts";
import { matchesSensitiveGlob } from "../../lib/domain/guard/sensitive-globs.ts";
import { gitRepository } from "../support/git-repository.ts";

const matchesFile = (path, ...globs) => matchesSensitiveGlob(path, globs, "file");

test("globs match the files that git ignores", () => {
  const { gitDir } = gitRepository({ "README.md": "" });
  const names = ["a", "b", "ab", "A", "(admin)", "a.pem", "B.PEM", ".a", "a b", "a+b", "$a", "{a}", "#a", "!a", "a*"];
  const wildcards = ["*", "**", "**", "***", "?", "a*", "*b", "*.pem", "[ab]", "[!a]", "[a-c]*", "a\\*", "*(admin)"];
  const glob = fc
    .tuple(
      fc.constantFrom("", "", "/"),
      fc.array(fc.constantFrom(...names, ...wildcards, ...wildcards), { minLength: 1, maxLength: 5 }),
      fc.constantFrom("", "", "/", " "),
    )
    .map(([start, parts, end]) => (start + parts.join("/") + end).replace(/^[#!]/, "\\$&"))
    // Git compares a pattern's literal start apart, and so takes the stars of `a**/b` for a whole name.
    .filter((pattern) => !/[^/*]\*\*/.test(pattern));
  const path = fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 6 }).map((parts) => parts.join("/"));
  const lists = [
    fc.array(glob, { minLength: 1, maxLength: 3 }),
    fc.uniqueArray(path, { minLength: 80, maxLength: 80 }),
  ];
  let matched = 0;

  const agreesWithGit = (globs, paths) => {
    writeFileSync(join(gitDir, "info/exclude"), globs.join("\n"));
    const args = ["-c", "core.ignoreCase=true", "check-ignore", "--no-index", "-z", "--stdin"];
    const options = { cwd: dirname(gitDir), env: { PATH: process.env.PATH }, input: paths.join("\0") };
    const ignored = `${spawnSync("git", args, options).stdout}`.split("\0").filter(Boolean);
    matched += ignored.length;
    expect(paths.filter((each) => matchesFile(each, ...globs))).toEqual(ignored);
  };
  fc.assert(fc.property(...lists, agreesWithGit), { seed: 1, numRuns: 500 });
  expect(matched).toBeGreaterThan(2000);
});

test.each([
  ["app/(admin)/", "app/(admin)/page.tsx", "app/admin/page.tsx"],
  ["*(copy)*", "keys (copy).txt", "keys.txt"],
  ["*.{pem,crt}", "tls/site.crt", "tls/site.txt"],
  ["{ops,infra/{dev,prod}}/keys/", "infra/prod/keys/a", "infra/test/keys/a"],
  ["v{1..3}/**", "v2/a", "v4/a"],
  ["./config/prod.json", "config/prod.json", "app/config/prod.json"],
  ["./vault", "vault/a", "app/vault/a"],
  ["vault//", "app/vault/a", "vaults/a"],
  ["*.@(pem|crt)", "a.crt", "a.txt"],
  ["(prod|staging).yml", "ops/staging.yml", "ops/test.yml"],
  ["config?(.local).json", "config.json", "config.test.json"],
  ["key+(0|1).txt", "key101.txt", "key2.txt"],
  ["vault/!(README.md)", "vault/a", "a"],
  ["app/[id]/", "app/[id]/page.tsx", "app/id/page.tsx"],
  ["**/[id]/*.{ts,tsx}", "app/[id]/page.tsx", "app/[id]/page.css"],
  ["#private#", "notes/#private#", "notes/private"],
  [`keys/${"{a,b}".repeat(38)}`, `keys/${"ba".repeat(19)}`, "src/a"],
])("%s protects %s, and not %s", (glob, covered, other) => {
  expect([matchesFile(covered, glob), matchesFile(other, glob)]).toEqual([true, false]);
});

test("no expansion of a glob lifts the protection of another", () => {
  expect(matchesFile("a.pem", "*.pem", "{!a.pem,b}")).toBe(true);
});

test.each(["secrets/", "secrets/**", "**/secrets/", "**/secrets/**"])("%s covers the folder itself", (glob) => {
  expect(["secrets", "secrets/", "src"].map((path) => isSensitiveFile(path, [glob]))).toEqual([true, true, false]);
  expect(isSensitiveFile("secrets", [glob], "file")).toBe(false);
});

test("composed and decomposed spellings match each other, in any case", () => {
  for (const globForm of ["NFC", "NFD"]) {
    for (const pathForm of ["NFC", "NFD"]) {
      const path = "docs/CLÉS/a.txt".normalize(pathForm);
      for (const glob of ["clés/", "**/clés/*"]) expect(matchesFile(path, glob.normalize(globForm))).toBe(true);
    }
  }
});

test("an odd path or glob is matched, and nothing throws", () => {
  const inside = ["/vault/a", "./vault/a", "../vault/a", "x/../vault//a", `${"a/".repeat(50_000)}b`];
  const outside = ["", ".", "..", "/", "vault/..", "__proto__", "\0", "\ud800"];
  expect([...inside, ...outside].filter((path) => matchesFile(path, "/vault/"))).toEqual(inside);

  const text = fc.string({ unit: fc.constantFrom(..."a/*?[]{}()|,.!^-\\:@+# \n\u0301"), maxLength: 24 });
  const answers = (glob, path) => typeof matchesSensitiveGlob(path, [glob]) === "boolean";
  fc.assert(fc.property(text, text, answers), { seed: 1, numRuns: 5000 });
});

test.each([
  [`${"*a".repeat(99)}*b`, "a".repeat(999)],
  [`${"**/a/".repeat(39)}**/b`, "a/".repeat(499)],
  [`${"**/*/".repeat(39)}b`, "a/".repeat(499)],
  [`**/${"*/".repeat(98)}b`, "a/".repeat(499)],
])("a glob of many stars gets its exact answer on a long path (%#)", (glob, start) => {
  expect([matchesFile(`${start}b`, glob), matchesFile(`${start}c`, glob)]).toEqual([true, false]);
});

test("a path that is too costly to match counts as sensitive, and ordinary globs never make it so", () => {
  const hundred = (glob) => Array.from({ length: 100 }, (_, index) => `${glob}${index}`);
  const hostile = hundred(`**/${"*/".repeat(90)}{b,d}`);
  const deep = `${"a/".repeat(499)}c`;
  expect([matchesFile(deep, ...hostile), matchesFile("src/a.ts", ...hostile)]).toEqual([true, false]);
  expect(matchesFile(deep, ...hundred("**/secrets/**/*.{pem,crt}"))).toBe(false);
});
