import { parse } from "smol-toml";
import { type Command, type Purpose, placeAt, purposes, type SourceFile, scriptNames } from "./command.ts";

// The commands of Python, Rust and Go projects, whose manifests mostly name tools and leave the rest to convention.

type Tool = [Purpose, line: RegExp, command: string];

const pythonTools: Tool[] = [
  ["test", /^\[tool\.pytest[.\]]/, "pytest"],
  ["lint", /^\[tool\.ruff[.\]]/, "ruff check"],
  ["format", /^\[tool\.ruff\.format\]/, "ruff format"],
  ["format", /^\[tool\.black\]/, "black ."],
  ["typecheck", /^\[tool\.pyright\]/, "pyright"],
];
const rivals: Record<string, string> = { black: "ruff", pyright: "mypy" };
const taskTables = {
  "tool.poe.tasks": "poe",
  "tool.pdm.scripts": "pdm run",
  "tool.taskipy.tasks": "task",
  "tool.hatch.envs.default.scripts": "hatch run",
};

const quotedPackage = /(?<=["'])\w+(?=["'=<>~[ -])/g;
const keyOf = (line: string) => /^"?([\w:-]+)"? *=/.exec(line)?.[1];

function valueAt(toml: unknown, keys: string): unknown {
  return keys.split(".").reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], toml);
}

/** The command, if the manifest has a line that calls for it. */
function byConvention(file: SourceFile, toolchain: Command["toolchain"], [purpose, line, typed]: Tool): Command[] {
  const index = file.lines.findIndex((written) => line.test(written));
  if (index < 0) return [];
  return [{ purpose, typed, toolchain, origin: "convention", places: [placeAt(file.path, index + 1)] }];
}

export function pythonCommandsOf(file: SourceFile, hasFile: (name: string) => boolean): Command[] {
  const toml = parse(file.lines.join("\n"));
  const manager = ["uv", "poetry", "pdm"].find((name) => hasFile(`${name}.lock`));
  const inEnvironment = (command: string) =>
    manager && !command.includes(" run ") ? `${manager} run ${command}` : command;
  const tasks = Object.entries(taskTables).flatMap(([table, runner]) => {
    const header = file.lines.findIndex((line) => line.startsWith(`[${table}]`));
    return purposes.flatMap((purpose): Command[] => {
      const name = scriptNames[purpose].find((candidate) => valueAt(toml, `${table}.${candidate}`) !== undefined);
      const defines = (line: string) => keyOf(line) === name || line.startsWith(`[${table}.${name}]`);
      const index = name ? file.lines.findIndex((line, at) => at > header && defines(line)) : -1;
      if (index < 0) return [];
      const task = valueAt(toml, `${table}.${name}`);
      const runs = typeof task === "string" && !task.includes("\n") ? task : undefined;
      const places = [placeAt(file.path, index + 1)];
      const typed = inEnvironment(`${runner} ${name}`);
      return [{ purpose, typed, runs, toolchain: "python", origin: "script", places }];
    });
  });
  // Without a list of files, mypy must be told what to check, and the manifest does not say.
  const mypy: Tool[] = valueAt(toml, "tool.mypy.files") ? [["typecheck", /^\[tool\.mypy\]/, "mypy"]] : [];
  const declared = new Set(file.lines.flatMap((line) => [keyOf(line), ...(line.match(quotedPackage) ?? [])]));
  const isDeclared = (tool: string) => declared.has(tool);
  const hasToolList = file.lines.some((line) =>
    /^\[(?:dependency-groups|.*(?:optional-|dev[.-])dependencies)\]/.test(line),
  );
  const tools = [...pythonTools, ...mypy].flatMap(([purpose, table, command]) => {
    const [tool = ""] = command.split(" ");
    // Settings for a second formatter or checker are often there for editors only.
    if (tool in rivals && valueAt(toml, `tool.${rivals[tool]}`) && !isDeclared(tool)) return [];
    // A tool that only a hook installs is not in the project's environment.
    const typed = hasToolList && !isDeclared(tool) ? command : inEnvironment(command);
    return byConvention(file, "python", [purpose, table, typed]);
  });
  return [...tasks, ...tools];
}

export function cargoCommandsOf(file: SourceFile): Command[] {
  const isWorkspace = valueAt(parse(file.lines.join("\n")), "workspace.members") !== undefined;
  const table = isWorkspace ? /^\[workspace\]/ : /^\[package\]/;
  const scope = isWorkspace ? " --workspace" : "";
  return [
    ...byConvention(file, "rust", ["test", table, `cargo test${scope}`]),
    ...byConvention(file, "rust", ["lint", /^\[(?:workspace\.)?lints\.clippy\]/, `cargo clippy${scope}`]),
  ];
}

export function goCommandsOf(file: SourceFile): Command[] {
  return [
    ...byConvention(file, "go", ["test", /^module \S/, "go test ./..."]),
    ...byConvention(file, "go", ["build", /^module \S/, "go build ./..."]),
  ];
}
