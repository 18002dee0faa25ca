import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { whyLost } from "../../lib/citations/lost-names.ts";
import { readInstructionFiles } from "../../lib/learning/instructions/instruction-files.ts";
import { claimsOfRule } from "../../lib/learning/instructions/rule-claims.ts";
import { linesReader } from "../../lib/learning/read-file-facts.ts";
import { gitRepository } from "../support/git-repository.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";

const rootOf = (repository) => dirname(repository.gitDir);
const run = (folder, ...args) => startIbid(["audit", ...args], {}, folder).ended;
const findingsOf = async (repository) =>
  JSON.parse((await run(rootOf(repository), "--output", "json")).stdout).findings;
const placesOf = async (repository) => (await findingsOf(repository)).map(({ line, name }) => `${line} ${name}`);
const manifest = (scripts) => JSON.stringify({ scripts }, null, 2);
const code = "export function loadCart() {\n  return fetchJson(1);\n}\n";

function emptyFolder() {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  return path;
}

function rotten(file = "AGENTS.md") {
  const repository = gitRepository({ [file]: "Edit `src/cart.ts`.\n", "src/cart.ts": code, "src/keep.ts": "1" });
  repository.commit({ "src/cart.ts": null });
  return repository;
}

test("reports each kind of name, with the commit that removed it and its new name", async () => {
  const repository = gitRepository({
    "AGENTS.md":
      "# Rules\n\n## In `old/`\n\n- Call `loadCart()`.\n- See [the guide](guide.md#top).\n\n```sh\nnpm run lint\nmake docs\n```\n",
    "src/cart.ts": code,
    "old/a.txt": "a",
    "guide.md": "How it works\n",
    "package.json": manifest({ lint: "biome check" }),
    Makefile: "docs:\n\tmkdocs build\n",
  });
  repository.commit({ "src/cart.ts": null, "lib/cart.ts": code });
  const first = repository.commit({ "old/a.txt": null, "lib/cart.ts": code.replace("loadCart", "readCart") });
  const second = repository.commit({
    "guide.md": null,
    "docs/guide.md": "How it works\n",
    "package.json": manifest({ check: "biome check" }),
    Makefile: "site:\n\tmkdocs build\n",
  });
  repository.commit({});
  const file = "AGENTS.md";
  expect(await findingsOf(repository)).toEqual([
    { file, line: 3, name: "old/", kind: "path", removedIn: first },
    { file, line: 5, name: "loadCart", kind: "identifier", removedIn: first, renamedTo: "readCart" },
    { file, line: 6, name: "guide.md", kind: "path", removedIn: second, renamedTo: "docs/guide.md" },
    { file, line: 9, name: "lint", kind: "script", removedIn: second, renamedTo: "check" },
    { file, line: 10, name: "docs", kind: "target", removedIn: second, renamedTo: "site" },
  ]);
});

test("reads a SHA-256 checkout", async () => {
  const repository = gitRepository(
    { "AGENTS.md": "Call `loadCart()` in `src/cart.ts`.\n", "src/cart.ts": code },
    "sha256",
  );
  expect(await repository.reader.changes(null, repository.head)).toHaveLength(2);
  const removedIn = repository.commit({ "src/cart.ts": null, "src/keep.ts": "1" });
  expect(await findingsOf(repository)).toMatchObject([{ removedIn }, { removedIn }]);
});

test("leaves out what a line bans, or says is gone", async () => {
  const quiet = [
    "Never call `loadCart`.",
    "Don't use `a`, `loadCart` or `b`.",
    "We do not use the helpers (`loadCart`).",
    "Use `readCart` instead of\n`loadCart`.",
    "`src/cart.ts` was removed.",
    "Use camelCase, as in `loadCart`.",
    "Never use:\n\n- `loadCart`",
    "- Do not run:\n  - `src/cart.ts`",
    "Do not run this:\n\n```sh\nnode src/cart.ts\n```",
    "```sh\n# Wrong\nnode src/cart.ts\n```",
    "```ts\nimport 'src/cart.ts';\n```",
    "| Old | New |\n|---|---|\n| `loadCart` | `readCart` |",
    "### Removed\n\n- `loadCart`",
  ];
  const loud = ["Do not edit `src/cart.ts`.", "Never use `var`, and call `loadCart`."];
  const text = [...loud, ...quiet].map((rule) => `## Part\n\n${rule}\n\n`).join("");
  const repository = gitRepository({ "AGENTS.md": text, "src/cart.ts": code });
  repository.commit({ "src/cart.ts": null });
  expect(await placesOf(repository)).toEqual(["3 src/cart.ts", "7 loadCart"]);
});

test("leaves out names that never existed, a library's, ignored paths, and names that only moved", async () => {
  const repository = gitRepository({
    "AGENTS.md": "Use `src/example.ts`, `fetchJson`, `gen/types.ts`, `cart.ts`, `loadCart` and `make docs`.\n",
    "src/cart.ts": code,
    "gen/types.ts": "1",
    Makefile: "docs:\n\tmkdocs\n",
  });
  repository.commit({
    "src/cart.ts": null,
    "lib/cart.ts": "export const loadCart = 1;\n",
    gen: null,
    ".gitignore": "/gen/\n",
    Makefile: "include docs.mk\n",
    "docs.mk": "docs:\n\tmkdocs\n",
  });
  expect(await run(rootOf(repository))).toMatchObject({ code: 0, stdout: "No findings in 1 instruction file.\n" });
});

test("a namesake in another package does not hide a loss", async () => {
  const scripts = manifest({ lint: "biome" });
  const repository = gitRepository({
    "AGENTS.md": "- Edit `src/cart.ts`.\n- Run `npm run lint`.\n- Run `cd web && npm run lint`.\n",
    "src/cart.ts": code,
    "package.json": scripts,
    "web/package.json": scripts,
  });
  repository.commit({ src: null, "web/src/cart.ts": code, "package.json": manifest({}) });
  expect(await placesOf(repository)).toEqual(["1 src/cart.ts", "2 lint"]);
});

test("rewrapping a line, and moving it to another file, hide nothing", async () => {
  const repository = rotten("é/CLAUDE.md");
  const removedIn = repository.head;
  repository.commit({ "é/CLAUDE.md": "* Edit\n  `src/cart.ts`\n" });
  repository.commit({ "é/CLAUDE.md": "Be brief.\n", "AGENTS.md": "Test first.\n\n* Edit\n  `src/cart.ts`\n" });
  expect(await findingsOf(repository)).toMatchObject([{ file: "AGENTS.md", line: 4, removedIn }]);
});

test("names the commit on a branch, and not its merge", async () => {
  const repository = gitRepository({ "AGENTS.md": "Edit `src/cart.ts`.\n", "src/cart.ts": code });
  repository.git("switch", "--create", "topic");
  const removedIn = repository.commit({ "src/cart.ts": null });
  repository.git("switch", "main");
  repository.commit({ "b.txt": "b" });
  repository.git("merge", "--no-edit", "topic");
  expect(await findingsOf(repository)).toMatchObject([{ removedIn }]);
});

test("judges the working tree", async () => {
  const repository = rotten();
  writeFileSync(join(rootOf(repository), "AGENTS.md"), "\nEdit `src/cart.ts`.\n");
  expect(await placesOf(repository)).toEqual(["2 src/cart.ts"]);
  writeFileSync(join(rootOf(repository), "AGENTS.md"), "Edit `src/keep.ts`.\n");
  expect(await findingsOf(repository)).toEqual([]);
  rmSync(join(rootOf(repository), "src/keep.ts"));
  expect(await findingsOf(repository)).toMatchObject([{ name: "src/keep.ts", removedIn: null }]);
});

test("prints text and escaped annotations, also from a subfolder", async () => {
  const repository = rotten("a,b:100%/AGENTS.md");
  const message = `The path \`src/cart.ts\` was removed in ${repository.head.slice(0, 7)}.`;
  const folder = join(rootOf(repository), "src");
  expect(await run(folder)).toMatchObject({
    code: 1,
    stdout: `a,b:100%/AGENTS.md:1: ${message}\n1 finding in 1 instruction file.\n`,
  });
  expect((await run(folder, "--output", "github")).stdout).toContain(
    `::error file=a%2Cb%3A100%25/AGENTS.md,line=1,title=ibid audit::${message}\n`,
  );
});

test("says what a shallow clone cannot know", async () => {
  const clone = emptyFolder();
  const repository = rotten();
  repository.git("clone", "--depth=1", `file://${rootOf(repository)}`, clone);
  expect(await run(clone)).toMatchObject({ code: 0, stderr: expect.stringContaining("git fetch --unshallow") });
});

test("explains a folder without a repository, and one without a commit", async () => {
  const folder = join(emptyFolder(), "new");
  mkdirSync(folder);
  expect(await run(folder)).toMatchObject({ code: 2, stderr: expect.stringContaining("not in a git checkout") });
  gitRepository({}).git("init", folder);
  expect(await run(folder)).toMatchObject({ code: 2, stderr: expect.stringContaining("no commit yet") });
});

test("a rule claims the names that stand, and those that stood when it was written", async () => {
  const repository = gitRepository({ "AGENTS.md": "Call `loadCart`\nfrom `src/cart.ts`.\n", "src/cart.ts": code });
  const since = repository.head;
  const commit = repository.commit({ "src/cart.ts": null, "src/basket.ts": code });
  const { reader } = repository;
  const { files } = await readInstructionFiles(
    ["AGENTS.md"],
    linesReader(reader, commit, () => false),
  );
  const claims = await claimsOfRule(reader, commit, files[0], files[0].rules[0]);
  expect(claims).toEqual([
    { name: "loadCart", path: "src/basket.ts", kind: "word", line: 0 },
    { name: "src/cart.ts", path: "src/cart.ts", kind: "path", line: 1, since },
  ]);
  const { text } = await whyLost({ reader, commit }, claims[1], { commit });
  expect(text).toBe(`names \`src/cart.ts\`, renamed to \`src/basket.ts\` in ${commit.slice(0, 7)}`);
});
