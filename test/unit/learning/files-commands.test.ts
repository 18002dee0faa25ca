import { expect, test } from "vitest";
import { readCommandFacts } from "../../../lib/learning/manifests/command-facts.ts";

const ci = ".github/workflows/ci.yml";
const workflow = (...steps) =>
  `on: [pull_request]\njobs:\n  check:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join("")}`;
const running = (...commands) => ({ [ci]: workflow(...commands.map((command) => `run: ${command}`)) });
const manifest = (scripts) => ({ "package.json": JSON.stringify({ scripts }, null, 2) });
const factsOf = (files) =>
  readCommandFacts({
    paths: new Set(Object.keys(files)),
    folders: new Set(["", "api"]),
    read: async (path) => (path in files ? { path, lines: files[path].split("\n") } : undefined),
  });
const textsOf = async (files) => (await factsOf(files)).map(({ text }) => text);

test.each([
  ["checks types", "uv run mypy src", "uv run pyright"],
  ["checks types", "mypy .", "uv run ty check src tests"],
  ["lints", "npx eslint .", "npx biome ci"],
  ["lints", "ruff check", "flake8"],
  ["lints", "go vet ./...", "golangci-lint run"],
])("CI %s with %s and %s", async (action, first, second) => {
  expect(await factsOf(running(first, second))).toMatchObject([
    {
      text: `CI ${action} with \`${first}\` and \`${second}\`.`,
      places: [{ range: { start: 5 } }, { range: { start: 6 } }],
    },
  ]);
});

test("a checker that the script does not run is named and cited beside it", async () => {
  expect(await factsOf({ ...manifest({ lint: "eslint ." }), ...running("npx eslint src", "biome ci") })).toMatchObject([
    {
      text: "Lint with `npm run lint` (`eslint .`). CI also runs `biome ci`.",
      places: [{ path: "package.json" }, { path: ci }],
    },
  ]);
});

test.each([
  [running("mypy a", "mypy b"), ["CI checks types with `mypy a`."]],
  [running("ruff check && flake8"), ["CI lints with `ruff check` and `flake8`."]],
  [
    running("cargo clippy", "cargo fmt --check"),
    ["CI lints with `cargo clippy`.", "CI checks formatting with `cargo fmt --check`."],
  ],
  [{ ...running("flake8"), "pyproject.toml": "[tool.ruff]\n" }, ["CI lints with `flake8`."]],
  [
    { [ci]: workflow("run: go vet ./...", "uses: golangci/golangci-lint-action@v9") },
    ["CI lints with `go vet ./...` and `golangci-lint run`."],
  ],
  [
    { [ci]: workflow("{ uses: golangci/golangci-lint-action@v9, with: { working-directory: api } }") },
    ["In `api/`, CI lints with `golangci-lint run`."],
  ],
  [
    { Makefile: "lint:\n\tgo vet $(PACKAGES)\n\tgolangci-lint run\n", ...running("go vet ./...") },
    ["Lint with `make lint`, which runs go vet and golangci-lint."],
  ],
  [
    manifest({ lint: "run-p lint:*", "lint:js": "eslint .", "lint:css": "stylelint src" }),
    ["Lint with `npm run lint` (`run-p lint:*`), which runs eslint and stylelint."],
  ],
  [running("cargo test --profile ci"), ["CI runs tests with `cargo test --profile ci`."]],
  [running("task py:mypy", "yarn fix:eslint", "yarn build:test"), ["CI checks types with `task py:mypy`."]],
  [running("uv run bandit -r src tests", "make tests"), ["CI runs tests with `make tests`."]],
  [running("uv run bash scripts/test.sh"), ["CI runs tests with `uv run bash scripts/test.sh`."]],
  [running("hatch build --hooks-only", "test -f a && make test || true"), []],
  [{ Makefile: "build:\n\tdocker compose build\n" }, []],
])("commands, case %#", async (files, texts) => {
  expect(await textsOf(files)).toEqual(texts);
});
