import { expect, test } from "vitest";
import { isReadFor, readFileFacts } from "../../../lib/learning/read-file-facts.ts";
import { gitRepository } from "../../support/git-repository.ts";

function read(files, isSensitiveFile = (_path) => false) {
  const { reader, head } = gitRepository(files);
  return readFileFacts(reader, head, isSensitiveFile);
}
const factsOf = async (files, isSensitiveFile?) => (await read(files, isSensitiveFile)).facts;
const textsOf = async (files) => (await factsOf(files)).map(({ text }) => text);
const manifest = (scripts, rest = {}) => JSON.stringify({ ...rest, scripts }, null, 2);
const workflow = (...steps) =>
  `on: [pull_request]\njobs:\n  check:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join("")}`;

test("a rule in two files is one fact, and links, fixtures and files off limits give none", async () => {
  const files = {
    "AGENTS.md": "- Use pnpm, not npm.\n",
    "CLAUDE.md": { linkTo: "AGENTS.md" },
    ".cursorrules": "\nUse pnpm, not npm\n",
    "test/fixtures/app/AGENTS.md": "- Use yarn.\n",
    "private/AGENTS.md": "- Use bun.\n",
  };
  expect(await factsOf(files, (path) => path.startsWith("private/"))).toMatchObject([
    { kind: "instructions", places: [{ path: ".cursorrules", range: { start: 2 } }, { path: "AGENTS.md" }] },
  ]);
});

test("a copy under another title is the same rule, but not the same words under another heading", async () => {
  const facts = await factsOf({
    "AGENTS.md": "# Agents\n## Git\n- Push\n",
    "CLAUDE.md": "# Claude\n## Git\n- Push\n## Niemals\n- Push\n",
  });
  expect(facts.map(({ text, places }) => [text, places.length])).toEqual([
    ["Agents › Git › Push", 2],
    ["Claude › Niemals › Push", 1],
  ]);
});

test("imports, review rules, other tools' memories and the template's checklist are read", async () => {
  const texts = await textsOf({
    "CLAUDE.md": "@docs/style.md\n\nWrite `@docs/other.md` to import.\n\n@../outside.md\n",
    "docs/style.md": "- Use tabs\n\n@more.md\n",
    "docs/more.md": "- Be brief\n\n@style.md\n",
    "docs/other.md": "- Not imported\n",
    ".cursor/BUGBOT.md": "- Flag raw SQL\n",
    "REVIEW.md": "- Skip lock files\n",
    ".serena/memories/db.md": "- Migrations are final\n",
    "memory-bank/techContext.md": "- The queue is pg-boss\n",
    ".github/pull_request_template.md":
      "Describe it.\n\n## Type of change\n- [ ] A fix for a reported bug\n## Checklist\n- [ ] I added a changeset\n",
  });
  expect(texts.slice(0, 3)).toEqual(["Write `@docs/other.md` to import.", "Use tabs", "Be brief"]);
  expect(texts.slice(3).sort()).toEqual([
    "Checklist › [ ] I added a changeset",
    "Flag raw SQL",
    "Migrations are final",
    "Skip lock files",
    "The queue is pg-boss",
  ]);
});

test("a block past the limit becomes a pointer with its words", async () => {
  const [fact] = await factsOf({
    "AGENTS.md": `## Deploying\n\n${"Wait for the canary.\n".repeat(60)}Then purge Varnish.\n`,
  });
  expect(fact).toMatchObject({ text: "Deploying › Read AGENTS.md:3-63", reason: expect.stringContaining("Varnish") });
});

test("at a cap, files that agents always load come first, and what is left out is said", async () => {
  const rules = (name) => Array.from({ length: 200 }, (_, index) => `- ${name} rule ${index}\n`).join("");
  const { facts, leftOut } = await read({
    ".cursor/rules/a.mdc": `---\nglobs: *.ts\n---\n${rules("Scoped")}`,
    ".cursor/rules/b.mdc": "---\nalwaysApply: false\n---\n- Manual\n",
    "CLAUDE.md": rules("Claude"),
    "GEMINI.md": rules("Gemini"),
  });
  expect(facts.filter(({ text }) => text.startsWith("Scoped"))).toHaveLength(100);
  expect(leftOut).toMatchObject([
    { path: ".cursor/rules/a.mdc", line: 104, why: expect.stringContaining("500") },
    { path: ".cursor/rules/b.mdc" },
  ]);
});

test.each([
  [
    "CONTRIBUTING.md",
    "Thanks for helping!\n\n## Style\n- Never use `eval`.\n- Cats are nice.\n## Reporting issues\n- Always add a log.\n",
    "Style › Never use `eval`.",
  ],
  [
    "CONTRIBUTING.rst",
    "Tests\n~~~~~\n\nRun them with::\n\n    tox -e test\n\nHave fun.\n",
    "Tests › Run them with::\n    tox -e test",
  ],
])("of %s only the rules are kept", async (path, text, rule) => {
  expect(await textsOf({ [path]: text })).toEqual([rule]);
});

test.each([
  [{}, "npm test", "npm run build"],
  [{ "pnpm-lock.yaml": "" }, "pnpm test", "pnpm build"],
  [
    {
      "pnpm-lock.yaml": "",
      "package-lock.json": "",
      ".github/workflows/ci.yml": "jobs:\n  a:\n    steps:\n      - run: npm ci\n",
    },
    "npm test",
    "npm run build",
  ],
  [{ "bun.lockb": "\0" }, "bun run test", "bun run build"],
])("scripts are run by the project's package manager: %j", async (lock, testing, building) => {
  const facts = await factsOf({
    "package.json": manifest({ test: "vitest run", build: "tsc", start: "node ." }),
    ...lock,
  });
  expect(facts.map(({ text, places }) => [text, places[0].range.start])).toEqual([
    [`Run the tests with \`${testing}\` (\`vitest run\`).`, 3],
    [`Build with \`${building}\` (\`tsc\`).`, 4],
  ]);
});

test.each([
  [{ "package.json": manifest({ test: 'echo "Error: no test specified" && exit 1' }) }, []],
  [
    { "package.json": manifest({ lint: "biome ci" }, { packageManager: "yarn@4.0.0" }), "package-lock.json": "" },
    ["Lint with `yarn lint` (`biome ci`)."],
  ],
  [
    { Makefile: "GO := go\ntest: ## all\n\t@$(GO) test ./...\nlint:\n\t$(LINTER) run\n" },
    ["Run the tests with `make test` (`go test ./...`).", "Lint with `make lint`."],
  ],
  [
    { "pyproject.toml": "[tool.pytest.ini_options]\n[tool.ruff]\n", "uv.lock": "" },
    ["Run the tests with `uv run pytest`.", "Lint with `uv run ruff check`."],
  ],
  [
    { "Cargo.toml": '[workspace]\nmembers = ["a"]\n', "a/Cargo.toml": '[package]\nname = "a"\n' },
    ["Run the tests with `cargo test --workspace`."],
  ],
  [
    {
      "go.mod": "module shop\n",
      ".github/workflows/ci.yml": workflow(
        "run: go install lint",
        "run: go test ./$DIR",
        "run: go test -race ./...",
        "{ run: go vet, working-directory: x }",
      ),
    },
    ["CI runs tests with `go test -race ./...`.", "Build with `go build ./...`."],
  ],
  [
    {
      "package.json": manifest({ test: "jest" }),
      ".github/workflows/ci.yml": workflow("run: npm ci", "run: npm run test"),
    },
    ["Run the tests with `npm test` (`jest`)."],
  ],
  [
    { "package.json": manifest({ test: "jest" }), "AGENTS.md": "- Run `npm test` before you push.\n" },
    ["Run the tests with `npm test` (`jest`).", "Run `npm test` before you push."],
  ],
  [{ "go.mod": "module shop\n" }, ["Run the tests with `go test ./...`.", "Build with `go build ./...`."]],
  [
    { "pyproject.toml": '[dependency-groups]\ndev = ["pytest"]\n[tool.pytest]\n[tool.ruff]\n', "uv.lock": "" },
    ["Run the tests with `uv run pytest`.", "Lint with `ruff check`."],
  ],
  [
    { "web/package.json": manifest({ test: "jest" }), "web/yarn.lock": "" },
    ["In `web/`, run the tests with `yarn test` (`jest`)."],
  ],
])("commands, case %#", async (files, texts) => {
  expect(await textsOf(files)).toEqual(texts);
});

test("a file that is malformed, binary, huge or hostile gives nothing, and the rest is read", async () => {
  const aliases = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
  const files = {
    "AGENTS.md": "- Use tabs.\n",
    "CLAUDE.md": "- Use spaces.\0",
    "GEMINI.md": "- Use spaces.\n".repeat(20_000),
    "package.json": "[".repeat(100_000),
    "pyproject.toml": "[tool.pytest.ini_options]\n=",
    ".github/workflows/a.yml": `a0: &a0 x\n${aliases.join("\n")}\non: *a30\n`,
    ".github/workflows/b.yml": "[".repeat(100_000),
  };
  expect(await textsOf(files)).toEqual(["Use tabs."]);
});

test("a file that cannot be read is an error, and not a repository without rules", async () => {
  for (const name of ["AGENTS.md", "package.json"]) {
    const { reader, head } = gitRepository({ [name]: "{}" });
    reader.text = () => Promise.reject(new Error("The mirror is gone"));
    await expect(readFileFacts(reader, head, () => false)).rejects.toThrow("The mirror is gone");
  }
});

test("the paths that are read", () => {
  const paths = [
    "a/b/AGENTS.md",
    ".clinerules/x.md",
    "docs/CONTRIBUTING.rst",
    "yarn.lock",
    "web/package.json",
    ".github/workflows/ci.yaml",
  ];
  const others = ["README.md", "src/a.ts", "a/CONTRIBUTING.md", "node_modules/a/package.json", "templates/CLAUDE.md"];
  expect([...paths, ...others].filter(isReadFor)).toEqual(paths);
});

test("a command is not given if a rule forbids it, nor told in part, nor picked from many packages", async () => {
  const rule = "Never run `npm test`, which takes an hour.";
  expect(await textsOf({ "package.json": manifest({ test: "jest" }), "AGENTS.md": `- ${rule}\n` })).toEqual([rule]);
  expect(await textsOf({ Makefile: "test: unit\n\tpytest slow\n" })).toEqual(["Run the tests with `make test`."]);
  const members = ["a", "b", "c", "d"].map((name) => [`packages/${name}/package.json`, manifest({ test: "jest" })]);
  expect(await textsOf({ "package.json": manifest({}), ...Object.fromEntries(members) })).toEqual([]);
});

test.each([
  "cargo test --no-run",
  "cargo nextest list",
  "pytest --collect-only -q",
  "npx jest --listTests",
  "npx vitest --help",
  "go test -c ./cart",
  "make -n test",
  "npm test --dry-run",
])("%s runs no tests", async (idle) => {
  const steps = workflow(`run: ${idle}`, "run: pytest -n 4");
  expect(await textsOf({ ".github/workflows/ci.yml": steps })).toEqual(["CI runs tests with `pytest -n 4`."]);
});

test("a step in a folder is told with it, unless the top has a command for that", async () => {
  const steps = workflow(
    "run: make lint",
    "{ run: pytest, working-directory: ./api/ }",
    "{ run: ruff check, working-directory: api }",
    "run: |\n          cd ui\n          npm run build\n          cd $OUT\n          npm test",
    "run: cd cloned && npm test",
    "run: cd ../ui && npm test",
  );
  expect(await factsOf({ ".github/workflows/ci.yml": steps, "api/a.py": "", "ui/src/a.ts": "" })).toMatchObject([
    { text: "CI lints with `make lint`.", paths: [] },
    { text: "In `api/`, CI runs tests with `pytest`.", paths: ["api/**"] },
    { text: "In `ui/`, CI builds with `npm run build`.", paths: ["ui/**"] },
  ]);
});

test("steps name three folders at most", async () => {
  const names = ["a", "b", "c", "d"];
  const steps = workflow(...names.map((name) => `run: cd ${name} && pytest`));
  const sources = Object.fromEntries(names.map((name) => [`${name}/a.py`, ""]));
  expect(await textsOf({ ".github/workflows/ci.yml": steps, ...sources })).toHaveLength(3);
});
