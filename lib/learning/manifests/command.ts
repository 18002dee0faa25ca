import type { FileFact } from "../file-fact.ts";
import { globsUnder } from "../sources.ts";

export const purposes = ["test", "build", "lint", "format", "typecheck"] as const;
export type Purpose = (typeof purposes)[number];

/** A way to build or check a project. */
export interface Command {
  purpose: Purpose;
  /** The command line that a person types. */
  typed: string;
  /** The script or recipe that the command line runs. */
  runs?: string;
  /** "any" for a task runner, which may stand for every language of the project. */
  toolchain: "node" | "python" | "rust" | "go" | "any";
  /** The project's own script, a step of its CI, or what its tools do by convention. */
  origin: "script" | "workflow" | "convention";
  /** Where a step of CI runs it, if not at the top. */
  folder?: string;
  /** What it runs beyond `runs`: a recipe that cannot be quoted, or the scripts that it calls. */
  recipe?: string;
  /** Commands for the same purpose that run another linter or type checker. */
  others?: Command[];
  places: FileFact["places"];
}

/** A manifest or a workflow. */
export interface SourceFile {
  path: string;
  lines: readonly string[];
}

/** The usual names of scripts and targets, the likeliest first. */
export const scriptNames: Record<Purpose, string[]> = {
  test: ["test", "tests", "test:unit", "test-unit", "unit-test"],
  build: ["build", "compile"],
  lint: ["lint", "lint:check", "clippy"],
  format: ["format", "fmt", "format:fix", "format-fix", "format:write", "lint:fix", "lint-fix", "fix"],
  typecheck: [
    "typecheck",
    "type-check",
    "check-types",
    "check:types",
    "lint:typecheck",
    "lint:types",
    "test:types",
    "mypy",
  ],
};

export const linters = "biome|clippy|eslint|flake8|golangci-lint|oxlint|pylint|ruff|staticcheck|stylelint|vet";
export const typeCheckers = "basedpyright|mypy|pyrefly|pyright|tsc|ty";
const checker = new RegExp(`(?<![\\w.-])(?:${linters}|${typeCheckers})(?![\\w./-])`, "g");

/** The linters and type checkers that a command is known to run. */
export function checkersOf({ purpose, typed, runs = "", recipe = "" }: Command): string[] {
  const text = [typed, runs, recipe].map((part) => part.slice(0, 10 * MAX_RUNS_CHARACTERS)).join(" ");
  return /lint|typecheck/.test(purpose) ? [...new Set(text.match(checker))] : [];
}

const MAX_RUNS_CHARACTERS = 100;

const wording: Record<Purpose, { subject: string; order: string; inCi: string }> = {
  test: { subject: "testing", order: "run the tests", inCi: "runs tests" },
  build: { subject: "build", order: "build", inCi: "builds" },
  lint: { subject: "linting", order: "lint", inCi: "lints" },
  format: { subject: "formatting", order: "format the code", inCi: "checks formatting" },
  typecheck: { subject: "type checking", order: "check types", inCi: "checks types" },
};

export function placeAt(path: string, start: number, end = start): FileFact["places"][number] {
  return { path, range: { start, end } };
}

export function factOf(command: Command, folder: string): FileFact {
  const { purpose, typed, runs, origin, places, others = [] } = command;
  const { subject, inCi } = wording[purpose];
  const quoted = shortened(runs ?? "");
  const checkers = checkersOf(command).map((name) => (name === "vet" ? "go vet" : name));
  const isHidden = checkers.length > 1 && checkers.some((name) => !`${typed} ${quoted}`.includes(name));
  const detail = (quoted && ` (${asCode(quoted)})`) + (isHidden ? `, which runs ${checkers.join(" and ")}` : "");
  const joint = others[0]?.origin === origin ? " and" : ". CI also runs";
  const rest = others.length > 0 ? `${joint} ${others.map((other) => asCode(other.typed)).join(" and ")}` : "";
  const action = origin === "workflow" ? `CI ${inCi}` : orderOf(command);
  const start = folder ? `In ${asCode(`${folder}/`)}, ${action}` : action.charAt(0).toUpperCase() + action.slice(1);
  return {
    kind: "commands",
    text: `${start} with ${asCode(typed)}${detail}${rest}.`,
    subject,
    paths: globsUnder(folder, []),
    places: [...places, ...others.flatMap((other) => other.places)],
  };
}

function orderOf({ purpose, typed, runs = "" }: Command): string {
  if (purpose === "test" && /\bunit\b/.test(typed)) return "run the unit tests";
  if (purpose !== "format") return wording[purpose].order;
  if (/fix$/.test(typed) && !/format/.test(typed)) return "fix what the linters can";
  const onlyChecks = /--check|--list-different|--dry-run/.test(runs) && !/--write|--fix/.test(runs);
  return onlyChecks ? "check formatting" : wording.format.order;
}

/** Cuts a long command to its program and first options. A long chain of commands gives "". */
function shortened(runs: string): string {
  if (runs.length <= MAX_RUNS_CHARACTERS) return runs;
  const start = /^[\w-]{1,30}(?: -{0,2}[a-z][\w-]{0,30}(?= )){1,3}/.exec(runs)?.[0];
  return start && !/[&|;]/.test(runs) ? `${start} …` : "";
}

function asCode(text: string): string {
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}
