import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findCitationsInSentence, parseCitationText } from "../../lib/citations/parse.ts";
import { formatPlace } from "../../lib/domain/citation.ts";
import { fakeGitHubToken, fakePrivateKey } from "../support/fakes.ts";
import { gitRepository, REPOSITORY_URL } from "../support/git-repository.ts";

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

const files = {
  "src/a.ts": numbered(30),
  "src/order.ts":
    "// parseOrder is below\nconst x = parseOrder(1);\nexport function parseOrder(text) {\n  return text;\n}\nclass Cart {\n  total() {\n    return 1;\n  }\n}\n",
  "package.json":
    '{\n  "name": "shop",\n  "version": "1.0.0",\n  "private": true,\n  "type": "module",\n  "scripts": {\n    "build": "tsc",\n    "test": "vitest",\n    "lint": "biome"\n  }\n}\n',
  "guide.md": "# Guide\n## Getting started\nRun it.\n## More\n",
  "docs/b.md": numbered(10),
  "docs/Road map.md": numbered(3),
  "docs/résumé 日本.md": numbered(3),
  Makefile: "build:\n\ttsc\n",
  ".gitignore": numbered(12),
  ".env": "A=1\n",
  ".env.example": "A=\n",
  "src/jobs/mail.ts": "export {};\n",
  "app/(shop)/[id]/page.tsx": numbered(8),
  "logo.png": Buffer.from([137, 80, 0, 1]),
};

async function resolved(written) {
  const { citations } = await gitRepository(files).fact("A fact", written);
  return citations.map((citation) => {
    if (citation.type === "text") return `text ${citation.text}`;
    const [{ path, range }] = citation.anchors;
    return formatPlace(path, range?.start, range?.end) + (citation.note ? ` note ${citation.note}` : "");
  });
}

describe("every spelling of a citation is understood", () => {
  test.each([
    ["src/a.ts:10", ["src/a.ts:10"]],
    ["src/a.ts:10-14", ["src/a.ts:10-14"]],
    ["src/a.ts#L10-L14", ["src/a.ts:10-14"]],
    ["src/a.ts lines 10-14", ["src/a.ts:10-14"]],
    ["src/a.ts (lines 10-14)", ["src/a.ts:10-14"]],
    ["./src/a.ts:10:5", ["src/a.ts:10"]],
    ["`src/a.ts:10`", ["src/a.ts:10"]],
    ["see src/a.ts:10", ["src/a.ts:10"]],
    ["src/a.ts:2,7", ["src/a.ts:2", "src/a.ts:7"]],
    ["src/a.ts:4-9,20-25", ["src/a.ts:4-9", "src/a.ts:20-25"]],
    ["src/a.ts:3 and docs/b.md:8 src/order.ts#L1", ["src/a.ts:3", "docs/b.md:8", "src/order.ts:1"]],
    ["src/a.ts, lines 3-4", ["src/a.ts:3-4"]],
    ["[a.ts](src/a.ts#L3)", ["src/a.ts:3"]],
    ["file:///srv/shop/docs/Road%20map.md#L2", ["docs/Road map.md:2"]],
    ["src/order.ts#parseOrder, guide.md#getting-started", ["src/order.ts:3-5", "guide.md:2-3"]],
    ["Next.js; CI/CD", ["text Next.js", "text CI/CD"]],
    ["src/a.ts:28-99", ["src/a.ts:28-30"]],
    [
      "src/a.ts:3 (the limit, in seconds); docs/b.md:8 - why it is so, briefly",
      ["src/a.ts:3 note the limit, in seconds", "docs/b.md:8 note why it is so, briefly"],
    ],
    ["src/order.ts:parseOrder", ["src/order.ts:3-5"]],
    ["src/order.ts:Cart.total", ["src/order.ts:7-9"]],
    ["package.json:scripts", ["package.json:6-10"]],
    ["package.json:scripts.test", ["package.json:8"]],
    ["Makefile:build", ["Makefile:1-2"]],
    ["Makefile, .gitignore:4-10, src/jobs/", ["Makefile", ".gitignore:4-10", "src/jobs"]],
    ["app/(shop)/[id]/page.tsx:7", ["app/(shop)/[id]/page.tsx:7"]],
    ["docs/Road map.md:2", ["docs/Road map.md:2"]],
    ["docs/Road map.md, docs/résumé 日本.md:1", ["docs/Road map.md", "docs/résumé 日本.md:1"]],
    ["C:\\work\\shop\\src\\a.ts:9-23", ["src/a.ts:9-23"]],
    ["/srv/shop/src/a.ts:9", ["src/a.ts:9"]],
    [`${REPOSITORY_URL}/blob/abc1234/docs/Road%20map.md?plain=1#L1-L2`, ["docs/Road map.md:1-2"]],
    [`${REPOSITORY_URL}-two/blob/abc1234/src/a.ts#L3-L9`, [`text ${REPOSITORY_URL}-two/blob/abc1234/src/a.ts#L3-L9`]],
    ['User input: "use tabs, never spaces; thanks"', ['text User input: "use tabs, never spaces; thanks"']],
    ["User input: use tabs, never spaces; thanks", ["text User input: use tabs, never spaces; thanks"]],
    ['User input: "tabs; always", src/a.ts:1', ['text User input: "tabs; always"', "src/a.ts:1"]],
    ["package.json:6-10; confirmed by running the build", ["package.json:6-10", "text confirmed by running the build"]],
    ["agreed at the 10:30 meeting, twice", ["text agreed at the 10:30 meeting, twice"]],
    [".env.example:1; logo.png", [".env.example:1", "logo.png"]],
    [
      ["src/a.ts:1; src/a.ts:2", { type: "file", path: "docs/b.md", lineStart: 3 }],
      ["src/a.ts:1", "src/a.ts:2", "docs/b.md:3"],
    ],
  ])("%j", async (written, expected) => {
    expect(await resolved(written)).toEqual(expected);
  });
});

describe("a citation that cannot stand is refused by name", () => {
  test.each([
    ["src/missing.ts", "citation_not_found", /src\/missing\.ts .*no such file/],
    ["src/a.ts:31", "citation_not_found", /src\/a\.ts:31 .*has 30 lines/],
    ["src/a.ts:nothing", "citation_not_found", /src\/a\.ts:nothing/],
    ["logo.png:1", "citation_not_found", /only a text file/],
    ["/etc/passwd:1", "citation_not_found", /no such file/],
    ["/srv/shop/node_modules/left-pad/package.json:3", "citation_not_found", /no such file/],
    ["src/a.ts:9-3", "invalid_request", /no range/],
    ["src/a.ts:0", "invalid_request", /no range/],
    ["../other/a.ts:1", "invalid_request", /leaves the repository/],
    ["src/../../a.ts", "invalid_request", /leaves the repository/],
    ["..\\..\\src\\a.ts:1", "invalid_request", /leaves the repository/],
    [".env:1", "sensitive_path", /environment or key file/],
    ["config/.env.production", "sensitive_path", /environment or key file/],
    [[{ type: "file", path: "id_rsa", snippet: "abc" }], "sensitive_path", /environment or key file/],
  ])("%j", async (written, code, message) => {
    await expect(resolved(written)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });
});

test("places are found inside a sentence, and doubtful ones may stay words", () => {
  const found = findCitationsInSentence("Use `src/a.ts:3-4`, not node:20 (see docs/b.md#L8).", REPOSITORY_URL);
  expect(found.map(({ path, orText }) => [path, Boolean(orText)])).toEqual([
    ["src/a.ts", false],
    ["node", true],
    ["docs/b.md", false],
  ]);
});

test("a secret in or around cited code is masked in the anchor", async () => {
  const [token, key] = [fakeGitHubToken(), fakePrivateKey()];
  const repository = gitRepository({
    "a.ts": `const token = "${token}";\nconst retries = 3;\n`,
    "b.ts": `const key = \`${key}\`;\n`,
  });
  const fact = await repository.fact("Retries are 3", "a.ts:2, b.ts:12");
  expect(fact.citations[0].anchors[0].excerpt).toEqual({
    before: ['const token = "[masked]";'],
    lines: ["const retries = 3;"],
    after: [],
  });
  expect(JSON.stringify(fact)).not.toContain(key.split("\n")[11]);
});

test("the parser never throws", () => {
  const fragments = [
    ...'()[]{}"`,;:#-\\/ \n%',
    "L1",
    "12",
    "a.ts",
    "lines",
    "User input:",
    `${REPOSITORY_URL}/blob/x/`,
  ];
  const written = fc.array(fc.oneof(fc.constantFrom(...fragments), fc.string({ unit: "binary" })), { maxLength: 30 });
  const parses = fc.property(written, (parts) => Array.isArray(parseCitationText(parts.join(""), REPOSITORY_URL)));
  expect(fc.check(parses, { seed: 20_260_101, numRuns: 3000 }).counterexample).toBeNull();
});
