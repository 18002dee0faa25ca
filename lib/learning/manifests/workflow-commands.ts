import { Composer, type CST, isMap, isScalar, isSeq, Lexer, Parser } from "yaml";
import type { Work } from "../../base/work.ts";
import { type Command, linters, type Purpose, placeAt, type SourceFile, typeCheckers } from "./command.ts";
import { isIdle } from "./idle-command.ts";
import { folderAfter, placedLinesOf } from "./step-folders.ts";

const toolchains: [Command["toolchain"], RegExp][] = [
  ["node", /^(?:npm|npx|pnpm|yarn|bunx?|deno|biome|eslint|oxlint|tsc) /],
  ["rust", /^cargo /],
  ["go", /^(?:go|gofmt|golangci-lint|gotestsum|staticcheck) /],
  ["python", /^(?:uvx?|poetry|pdm|hatch|python3?|pytest|tox|nox|ruff|mypy|pyright|ty|black|flake8|pylint)(?: |$)/],
  [
    "any",
    /^(?:make|just|task|pre-commit|mvn|gradle|dotnet|bundle|mix|swift|composer) |^(?:(?:ba)?sh )?(?:\.\/)?(?:scripts?\/[\w.-]+|gradlew|mvnw)(?: |$)/,
  ],
];
const purposeWords: [Purpose, RegExp][] = [
  ["format", /^(?:fmt|format|gofmt|prettier|black)$/],
  ["typecheck", new RegExp(`^(?:type-?check|${typeCheckers})$`)],
  ["lint", new RegExp(`^(?:lint|pre-commit|rubocop|${linters})$`)],
  ["test", /^(?:tests?|pytest|unittest|nextest|jest|vitest|gotestsum|rspec)$/],
  ["build", /^build$/],
];
const otherWork =
  /\b(?:deploy|release|publish|install|upload|nightly|bench\w*|fuzz\w*|docs?|pages|docker|codeql|examples?|miri|wasm\w*|smoke)\b/i;
/** Variables, pipes and the like need the runner; a target or a package makes it a check of one part. */
const notTypable = /[$|<>;&\\`]| (?:--target|-p|--package|--manifest-path|--filter|--prefix|-C|--dir|--cwd|--test)[ =]/;
const MAX_COMMAND_CHARACTERS = 120;
const MAX_TOKENS = 30_000;

/** Parses YAML in time slices. Nodes are never converted to values, so no alias is ever expanded. */
function* rootOf(text: string): Work<unknown> {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++count > MAX_TOKENS || parser.stack.length > 50) return undefined;
    tokens.push(...parser.next(lexeme));
    if (count % 100 === 0) yield;
  }
  const [document] = new Composer({ uniqueKeys: false }).compose([...tokens, ...parser.end()]);
  return document?.errors.length === 0 ? document.contents : undefined;
}

const at = (node: unknown, ...keys: string[]) => (isMap(node) ? node.getIn(keys, true) : undefined);

const directoryOf = (node: unknown) =>
  at(node, "working-directory") ?? at(node, "defaults", "run", "working-directory");

function namesIn(node: unknown): string[] {
  if (isMap(node)) return node.items.map(({ key }) => String(key));
  return isSeq(node) ? node.items.map(String) : [String(node)];
}

/** The checks that a workflow runs on changes. */
export function* workflowCommandsOf({ path, lines }: SourceFile): Work<Command[]> {
  if (otherWork.test(path.replaceAll("_", " "))) return [];
  const text = lines.join("\n");
  const root = yield* rootOf(text);
  const triggers = namesIn(at(root, "on"));
  const isOnPush = triggers.includes("push") && (!at(root, "on", "push", "tags") || at(root, "on", "push", "branches"));
  const jobs = at(root, "jobs");
  const isOnChanges = isOnPush || triggers.some((name) => /^(?:pull_request|merge_group|workflow_call)$/.test(name));
  if (!isOnChanges || !isMap(jobs)) return [];

  const commands: Command[] = [];
  for (const { key, value: job } of jobs.items) {
    const steps = at(job, "steps");
    if (!isSeq(steps) || otherWork.test(String(key).replaceAll("_", " "))) continue;
    // After a checkout into a folder, the runner's paths are not the repository's.
    const isMoved = steps.items.some((step) => /checkout/.test(String(at(step, "uses"))) && at(step, "with", "path"));
    for (const step of steps.items) {
      yield;
      // What follows the checkout of another repository builds that one.
      if (at(step, "with", "repository")) break;
      // golangci-lint is nearly always run by its action, which ignores the job's default folder.
      const isAction = String(at(step, "uses")).startsWith("golangci/golangci-lint-action@");
      const run = at(step, isAction ? "uses" : "run");
      if (!isScalar(run) || typeof run.value !== "string" || !run.range) continue;
      const script = isAction ? `golangci-lint run ${at(step, "with", "args") ?? ""}` : run.value;
      const directory = (isAction ? [at(step, "with")] : [step, job, root]).map(directoryOf).find(Boolean);
      const start = directory === undefined ? "" : folderAfter("", String(directory));
      const [from, to] = run.range;
      const first = text.slice(0, from).split("\n").length;
      const last = first + text.slice(from, to).trimEnd().split("\n").length - 1;
      for (const { typed, folder } of placedLinesOf(script, start)) {
        const kind = kindOf(typed);
        if (!kind || (folder !== "" && isMoved)) continue;
        const offset = lines.slice(first - 1, last).findIndex((written) => written.includes(typed));
        const place = offset < 0 ? placeAt(path, first, last) : placeAt(path, first + offset);
        commands.push({ ...kind, typed, folder, origin: "workflow", places: [place] });
      }
    }
  }
  return commands;
}

function kindOf(typed: string): Pick<Command, "purpose" | "toolchain"> | undefined {
  if (typed.length > MAX_COMMAND_CHARACTERS || notTypable.test(typed) || otherWork.test(typed)) return undefined;
  if (/(?: (?:add|sync|pip|get|i|#)|^npm ci)(?: |$)/.test(typed) || isIdle(typed)) return undefined;
  const toolchain = toolchains.find(([, program]) => program.test(typed))?.[0];
  // An option's value (`--group lint`) or a folder (`bandit src tests`) does not say what is run.
  const words = typed
    .replace(/ --(?:group|extra|features|with|profile|tags) \S+/g, "")
    .replace(/(?<!\b(?:make|just|task|run|yarn|pnpm|poe)| -[es]) tests(?= |$)/g, "")
    .replace(/(?<=^|\bsh |\bbash )(?:\.\/)?scripts?\/([\w-]+)\S*/, "$1")
    // A task such as `py:mypy` is named for its check, but `build:test` and `fix:eslint` are not.
    .replace(/ (?!fix:)\w+:(?!test|build)(?=[\w-]+(?: |$))/, " ")
    .split(" ");
  const purpose = purposeWords.find(([, word]) => words.some((candidate) => word.test(candidate)))?.[0];
  return toolchain && purpose ? { toolchain, purpose } : undefined;
}
