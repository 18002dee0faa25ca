import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { verifyFact } from "../../lib/citations/verify.ts";
import { formatPlace } from "../../lib/domain/citation.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { gitRepository } from "../support/git-repository.ts";

const TIMEOUT = "The API timeout is 5 seconds";
const LINE = "export const API_TIMEOUT = 5;";
const http = (line = LINE) =>
  `import { get } from "./net.ts";\n\n${line}\n\nexport const fetchOrder = (id) => get(id);\n`;

const summary = ({ verdict, placements }) =>
  [
    verdict,
    ...placements.map(({ status, path, range }) => `${status} ${formatPlace(path, range?.start, range?.end)}`),
  ].join(", ");

describe("a fact about one line", () => {
  test.each([
    ["another file changes", { "b.ts": "x" }, "verified, intact http.ts:3"],
    ["lines are added above", { "http.ts": `// a\n// b\n${http()}` }, "verified, moved http.ts:5"],
    ["it is indented", { "http.ts": http(`    ${LINE}`) }, "verified, intact http.ts:3"],
    ["line ends become CRLF", { "http.ts": http().replaceAll("\n", "\r\n") }, "verified, intact http.ts:3"],
    ["it is wrapped", { "http.ts": http("export const API_TIMEOUT =\n  5;") }, "verified, moved http.ts:3-4"],
    ["the file is renamed", { "http.ts": null, "net/api.ts": http() }, "verified, moved net/api.ts:3"],
    ["it moves to another file", { "http.ts": http(""), "limits.ts": `${LINE}\n` }, "verified, moved limits.ts:1"],
    ["a type is added", { "http.ts": http("export const API_TIMEOUT: number = 5;") }, "edited, changed http.ts:3"],
    ["the value changes", { "http.ts": http(LINE.replace("5", "30")) }, "stale, changed http.ts:3"],
    ["5 becomes 50", { "http.ts": http(LINE.replace("5", "50")) }, "stale, changed http.ts:3"],
    [
      "the old value survives in a comment",
      { "http.ts": http(`${LINE.replace("5", "30")} // was 5`) },
      "stale, changed http.ts:3",
    ],
    [
      "it is renamed and changed",
      { "http.ts": null, "api.ts": http(LINE.replace("5", "30")) },
      "stale, changed api.ts:3",
    ],
    ["it is deleted", { "http.ts": http("") }, "stale, gone http.ts:3"],
    ["the file is deleted", { "http.ts": null }, "stale, gone http.ts:3"],
    ["it is commented out", { "http.ts": http(`// ${LINE}`) }, "stale, gone http.ts:3"],
    ["it is put in a block comment", { "http.ts": http(`/*\n${LINE}\n*/`) }, "stale, gone http.ts:3"],
    ["it survives only in a document", { "http.ts": http(""), "NOTES.md": `${LINE}\n` }, "stale, gone http.ts:3"],
    ["the file becomes binary", { "http.ts": Buffer.from([0, 1, 2]) }, "stale, gone http.ts:3"],
    ["the file grows past 5 MB", { "http.ts": http() + "x\n".repeat(2_700_000) }, "unknown, unknown http.ts:3"],
  ])("when %s", async (_, changes, expected) => {
    const repository = gitRepository({ "http.ts": http() });
    const fact = await repository.fact(TIMEOUT, "http.ts:3");
    repository.commit(changes);
    expect(summary(await repository.verify(fact))).toBe(expected);
  });
});

describe("verdicts follow what the fact says", () => {
  const versions = (version) =>
    Object.fromEntries(["a.ts", "b.ts", "c.ts"].map((path) => [path, `const API_VERSION = ${version};\n`]));
  test.each([
    [
      "a value in other units",
      TIMEOUT,
      "a.ts:1",
      { "a.ts": "API_TIMEOUT = 5000;" },
      { "a.ts": "API_TIMEOUT = 30000;" },
      "stale",
    ],
    [
      "the same value spelled anew",
      TIMEOUT,
      "a.ts:1",
      { "a.ts": "API_TIMEOUT = 5000;" },
      { "a.ts": "API_TIMEOUT = 5_000;" },
      "edited",
    ],
    [
      "a switch",
      "Strict mode is on",
      "a.yml:1",
      { "a.yml": "strict_mode: true" },
      { "a.yml": "strict_mode: false" },
      "stale",
    ],
    [
      "a README that lags",
      TIMEOUT,
      "a.ts:1, README.md:1",
      { "a.ts": LINE, "README.md": TIMEOUT },
      { "a.ts": LINE.replace("5", "30") },
      "stale",
    ],
    [
      "no stated value",
      "The API version must match in these three files",
      "a.ts:1, b.ts:1, c.ts:1",
      versions(1),
      versions(2),
      "edited",
    ],
    [
      "whole tokens",
      "Install with npm",
      "ci.yml:1",
      { "ci.yml": "run: npm install --quiet" },
      { "ci.yml": "run: pnpm install --quiet" },
      "stale",
    ],
    [
      "one of two places gone",
      "Amounts are cents",
      "a.ts:1, b.ts:1",
      { "a.ts": "let cents;", "b.ts": "add(cents);" },
      { "b.ts": null },
      "edited",
    ],
    [
      "prose reversed",
      "Use default exports",
      "RULES.md:1",
      { "RULES.md": "- Always use default exports." },
      { "RULES.md": "- Never use default exports." },
      "stale",
    ],
    [
      "prose reworded",
      "Use default exports",
      "RULES.md:1",
      { "RULES.md": "- Use default exports." },
      { "RULES.md": "- Use default exports in modules." },
      "edited",
    ],
    [
      "a whole file that keeps its terms",
      "Build with tsc",
      "Makefile",
      { Makefile: "build:\n\ttsc" },
      { Makefile: "build:\n\ttsc -b" },
      "verified",
    ],
    [
      "a whole file that loses them",
      "Build with tsc",
      "Makefile",
      { Makefile: "build:\n\ttsc" },
      { Makefile: "build:\n\tswc" },
      "stale",
    ],
    [
      "a folder that is renamed",
      "Workers live here",
      "jobs/",
      { "jobs/a.ts": "a" },
      { jobs: null, "tasks/a.ts": "a" },
      "verified",
    ],
    ["a folder that is removed", "Workers live here", "jobs/", { "jobs/a.ts": "a" }, { jobs: null }, "stale"],
    ["only words", TIMEOUT, "agreed in a meeting", { "a.ts": LINE }, { "a.ts": null }, "unanchored"],
  ])("%s", async (_, text, cited, before, after, verdict) => {
    const repository = gitRepository(before);
    const fact = await repository.fact(text, cited);
    repository.commit(after);
    expect((await repository.verify(fact)).verdict).toBe(verdict);
  });
});

test("a twin that was there all along does not keep a changed value verified", async () => {
  const both = (api) => `const api = {\n  timeout: ${api},\n};\nconst worker = {\n  timeout: 5,\n};\n`;
  const repository = gitRepository({ "a.ts": both(5), "b.ts": both(5) });
  const fact = await repository.fact(TIMEOUT, "a.ts:2");
  repository.commit({ "a.ts": both(30), "b.ts": `// touched\n${both(5)}` });
  expect(summary(await repository.verify(fact))).toBe("stale, changed a.ts:2");
});

test("a fact is pending before its code, and verified again after a revert", async () => {
  const repository = gitRepository({ "http.ts": http("") });
  const [before] = [repository.head, repository.commit({ "http.ts": http() })];
  const fact = await repository.fact(TIMEOUT, "http.ts:3");
  const commits = [
    before,
    repository.commit({ "http.ts": http(LINE.replace("5", "30")) }),
    repository.commit({ "http.ts": http() }),
  ];
  const verdicts = await Promise.all(commits.map(async (commit) => (await repository.verify(fact, commit)).verdict));
  expect(verdicts).toEqual(["pending", "stale", "verified"]);
});

test("an anchor stands alone in a repository that never had its commit, even with a masked line", async () => {
  const content = http(`${LINE} // ${fakeGitHubToken()}`);
  const fact = await gitRepository({ "http.ts": content }).fact(TIMEOUT, "http.ts:3");
  const rewritten = gitRepository({ "lib/http.ts": `// new\n${content}` });
  expect(summary(await rewritten.verify(fact))).toBe("verified, moved lib/http.ts:4");
});

test("what cannot be read is unknown, never gone", async () => {
  const repository = gitRepository({ "http.ts": http() });
  const fact = await repository.fact(TIMEOUT, "http.ts:3");
  repository.commit({ "http.ts": `// new\n${http()}` });
  const blob = repository.git("rev-parse", "HEAD:http.ts");
  rmSync(join(repository.gitDir, "objects", blob.slice(0, 2), blob.slice(2)));
  expect(summary(await repository.verify(fact))).toBe("unknown, unknown http.ts:3");
  expect((await verifyFact(repository.reader, fact, null)).verdict).toBe("unknown");
});
