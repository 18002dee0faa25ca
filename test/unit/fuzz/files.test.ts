import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { IbidError } from "../../../lib/base/errors.ts";
import { limits } from "../../../lib/domain/limits.ts";
import { readImportFile } from "../../../lib/formats/read-file.ts";
import { readFrontMatter } from "../../../lib/formats/rules/front-matter.ts";
import { placedLinesOf } from "../../../lib/learning/manifests/step-folders.ts";
import { readFileFacts } from "../../../lib/learning/read-file-facts.ts";
import { FUZZ_TIMEOUT, fuzz, mutated, soup, unlessRefused } from "../../support/fuzz.ts";

const markdown = [
  "# ",
  "- ",
  "1. ",
  "  ",
  "```",
  "~~~",
  "**",
  "`",
  "<!--",
  "-->",
  "---",
  "===",
  "> ",
  "Never",
  "use tabs",
  ":",
];

describe("imports", FUZZ_TIMEOUT, () => {
  const scope = { type: "repository", repository: { owner: "acme", name: "shop" } };
  const valid = [
    `${JSON.stringify({ type: "memory", version: 1, scope, fact: "Use tabs", citations: ["a.ts:1"], ibid: {} })}\n`,
    '[\n  {"fact": "Use tabs", "paths": ["*.ts"]},\n  {"fact": "Be brief"}\n]',
    '{"results":[{"id":1,"memory":"Likes tea","metadata":{"subject":"drinks"},"categories":["a"]}]}',
    '{"type":"entity","name":"Ann","observations":["Likes tea"]}\n{"from":"a","to":"b","relationType":"knows"}',
    '{"learning":"Use tabs","file":"a.ts","startLine":1}\n{"learning":"Be brief","other":{"toString":1}}',
    'Learning,Repository,File,Start line\n"Use ""tabs""\nalways",shop,a.ts,1\nBe brief,acme/shop,,\n',
    "---\nglobs: *.ts\n---\n# Style\n\nNever:\n- use eval\n  - Cites: `a.ts:1`\n",
  ];
  const files = fc.oneof(
    mutated(valid, [..."{}[]\",:;'/0", "null", "//", ...markdown]).map((text) => Buffer.from(text)),
    mutated(valid, ["a"]).map((text) => Buffer.from(`\uFEFF${text}`, "utf16le")),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  );

  test("a file is refused, or gives records and flaws at lines that it has", () =>
    fuzz(files, async (bytes) => {
      const read = await unlessRefused(IbidError, () => readImportFile(bytes));
      const lastLine = bytes.filter((byte) => byte === 10 || byte === 13).length + 1;
      for (const entry of read?.entries ?? []) {
        expect(entry.line >= 1 && entry.line <= lastLine).toBe(true);
        expect("detail" in entry ? entry.detail : entry.request.fact).toMatch(/\S/);
      }
    }));

  const fact = soup([...'{}[]",;/#', "a"], 8).map((text) => `Use ${text.replace(/[\0\r\uFEFF]/g, "")} tabs`);
  const writers = fc.constantFrom(
    (facts) => facts.map((text) => JSON.stringify({ fact: text })).join("\n"),
    (facts) => JSON.stringify({ results: facts.map((memory) => ({ memory })) }, null, 2),
    (facts) => `Learning,Repository\n${facts.map((text) => `"${text.replaceAll('"', '""')}",shop\n`).join("")}`,
  );

  test("facts read back as they were written", () =>
    fuzz(fc.tuple(fc.array(fact, { minLength: 1, maxLength: 3 }), writers), async ([facts, write]) => {
      const { entries } = await readImportFile(Buffer.from(write(facts)));
      expect(entries).toMatchObject(facts.map((text) => ({ request: { fact: text } })));
    }));
});

describe("documents", FUZZ_TIMEOUT, () => {
  const frontMatter = soup([
    "globs:",
    "paths:",
    "description:",
    "alwaysApply: true",
    "- ",
    "*.ts",
    "src/",
    ..."[]{},\"'#!",
  ]);

  test("front matter ends at its closing line, and its globs are not blank", () =>
    fuzz(frontMatter, (body) => {
      const head = `---\n${body}\n---\n`;
      const { range, globs } = readFrontMatter(`${head}- Use tabs\n`);
      expect([0, head.split("\n").length - 1]).toContain(range.end);
      for (const glob of globs) expect(glob).toMatch(/\S/);
    }));
});

describe("learning from files", FUZZ_TIMEOUT, () => {
  const valid = {
    "AGENTS.md": "# Rules\n\n- Never use `eval`.\n- Before committing, run:\n\n  ```sh\n  npm test # all\n  ```\n",
    "CONTRIBUTING.rst": "Style\n=====\n\n- Never use ``eval`` in handlers.\n\nRun the tests::\n\n    tox -e unit\n",
    "package.json": '{\n"scripts": {\n"test": "vitest run",\n"lint": "biome ci"\n}\n}',
    Makefile: "PY = python\ntest lint: build\n\t$(PY) -m pytest\nbuild:\n\tcc a.c\n",
    "pyproject.toml": '[tool.pytest.ini_options]\n[tool.poe.tasks]\nlint = "ruff check"\n',
    "Cargo.toml": '[workspace]\nmembers = ["a"]\n',
    "go.mod": "module example.com/a\n",
    ".github/workflows/ci.yml":
      "on: push\njobs:\n  a:\n    steps:\n      - run: |\n          npm test\n          go vet\n",
  };
  const file = fc.oneof(
    ...Object.entries(valid).map(([path, text]) =>
      fc.tuple(fc.constant(path), mutated([text], [...markdown, ...'{}[]"=$&*|', "$(constructor)"])),
    ),
  );

  test("any manifest, workflow or guide gives storable facts that cite its own lines", () =>
    fuzz(file, async ([path, text]) => {
      const lines = text.split("\n");
      const reader = {
        changes: async () => [{ path, before: null, after: "blob" }],
        entry: async (_, asked) => (asked === path ? { kind: "file", id: "blob" } : null),
        text: async () => ({ lines }),
      };
      for (const fact of (await readFileFacts(reader as never, "commit", () => false)).facts) {
        expect(fact.text.length > 0 && fact.text.length <= limits.textCharacters).toBe(true);
        expect(fact.text).not.toMatch(/\bundefined\b|\[object |native code/);
        expect(fact.places).not.toEqual([]);
        for (const { range } of fact.places)
          expect(range.start >= 1 && range.start <= range.end && range.end <= lines.length).toBe(true);
      }
    }));

  const script = soup(["npm test", "cd ", "pushd ", "..", "/", "web", " && ", "$ ", "# ", " # ", '"', "\n"]);

  test("a shell command never runs outside the repository", () =>
    fuzz(script, (text) => {
      for (const { folder } of placedLinesOf(text, "")) expect(folder).not.toMatch(/^\/|(?:^|\/)\.\.(?:\/|$)/);
    }));
});
