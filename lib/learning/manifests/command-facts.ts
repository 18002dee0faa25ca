import { inSlices, inTurn } from "../../base/work.ts";
import type { FileFact } from "../file-fact.ts";
import { folderOf, isManifest, isProjectFolder, isWorkflow, nameOf } from "../sources.ts";
import { type Command, checkersOf, factOf, purposes, type SourceFile } from "./command.ts";
import { isIdle } from "./idle-command.ts";
import { makeCommandsOf } from "./make-commands.ts";
import { installersIn, packageCommandsOf, packageManagerOf } from "./package-commands.ts";
import { cargoCommandsOf, goCommandsOf, pythonCommandsOf } from "./toolchain-commands.ts";
import { workflowCommandsOf } from "./workflow-commands.ts";

export interface Files {
  paths: ReadonlySet<string>;
  /** Every folder that holds a file, read or not. */
  folders: ReadonlySet<string>;
  /** Undefined for a file that is missing, binary or too large. */
  read(path: string): Promise<SourceFile | undefined>;
}

const MAX_WORKFLOWS = 30;
const MAX_SUBPROJECTS = 3;
const MAX_SUBPROJECTS_READ = 12;
const MAX_PER_SUBPROJECT = 3;
const MAX_CHECKERS = 3;

const origins: Command["origin"][] = ["script", "workflow", "convention"];

/** One command for each purpose and language. */
export async function readCommandFacts(files: Files): Promise<FileFact[]> {
  const paths = [...files.paths];
  const manifests = paths.filter(isManifest);
  const isMain = (path: string) => Number(/^(?:ci|tests?|main|build|lint|checks?)\./i.test(nameOf(path)));
  const workflows = paths.filter(isWorkflow).sort((a, b) => isMain(b) - isMain(a));
  const inFolder = (folder: string) => manifests.filter((path) => folderOf(path) === folder);

  const installers: string[] = [];
  for (const path of workflows.slice(0, MAX_WORKFLOWS)) {
    const file = await files.read(path);
    if (file) installers.push(...new Set(await inTurn(() => installersIn(file))));
  }
  const found = await commandsIn([...inFolder(""), ...workflows.slice(0, MAX_WORKFLOWS)], files, installers);
  const top = bestOf(found.filter(({ folder }) => !folder));
  const stepsBelow = found.filter(
    ({ folder, purpose }) =>
      folder && files.folders.has(folder) && isProjectFolder(folder) && !top.some((other) => other.purpose === purpose),
  );
  const projects = [{ folder: "", commands: top }];
  // Workspace members are built and tested from the root, so only standalone projects get facts of their own.
  const hasFewPackages = manifests.filter((path) => path.endsWith("/package.json")).length <= MAX_SUBPROJECTS;
  const standsApart = (path: string) =>
    !files.paths.has(nameOf(path)) ||
    (nameOf(path) === "package.json" && hasFewPackages && !top.some(({ toolchain }) => toolchain === "node"));
  const apart = manifests.filter(standsApart).sort((a, b) => a.split("/").length - b.split("/").length);
  const apartFolders = new Set(apart.map(folderOf));
  const folders = new Set([...apartFolders, ...stepsBelow.map(({ folder = "" }) => folder)]);
  for (const folder of [...folders].filter(Boolean).slice(0, MAX_SUBPROJECTS_READ)) {
    if (projects.length > MAX_SUBPROJECTS || projects.some((project) => folder.startsWith(`${project.folder}/`)))
      continue;
    const steps = stepsBelow.filter((step) => step.folder === folder);
    const own = apartFolders.has(folder) ? await commandsIn(inFolder(folder), files, installers) : [];
    const commands = bestOf([...own, ...steps]).slice(0, MAX_PER_SUBPROJECT);
    if (steps.length > 0 || commands.some(({ purpose }) => purpose === "test" || top.length === 0))
      projects.push({ folder, commands });
  }

  return projects.flatMap(({ folder, commands }) => commands.map((command) => factOf(command, folder)));
}

async function commandsIn(paths: string[], files: Files, installers: string[]): Promise<Command[]> {
  const commands: Command[] = [];
  for (const path of paths) {
    const file = await files.read(path);
    if (!file) continue;
    const hasFile = (name: string) => files.paths.has(path.slice(0, -nameOf(path).length) + name);
    const manager =
      nameOf(path) === "package.json"
        ? (packageManagerOf(file, hasFile, installers) ??
          packageManagerOf(await files.read("package.json"), (name) => files.paths.has(name), installers))
        : undefined;
    // Only parse errors are ignored: a malformed file gives no commands, but a failed read is thrown.
    commands.push(...(await parse(file, hasFile, manager).catch(() => [])));
  }
  return commands;
}

function parse(file: SourceFile, hasFile: (name: string) => boolean, manager = "npm"): Promise<Command[]> {
  const name = nameOf(file.path);
  if (isWorkflow(file.path)) return inSlices(workflowCommandsOf(file));
  if (name === "package.json") return inTurn(() => packageCommandsOf(file, manager));
  if (name === "pyproject.toml") return inTurn(() => pythonCommandsOf(file, hasFile));
  if (name === "Cargo.toml") return inTurn(() => cargoCommandsOf(file));
  return name === "go.mod" ? inTurn(() => goCommandsOf(file)) : inSlices(makeCommandsOf(file));
}

function bestOf(commands: Command[]): Command[] {
  const rank = ({ origin, toolchain }: Command) => 2 * origins.indexOf(origin) + Number(toolchain === "any");
  const kept: Command[] = [];
  for (const command of commands.toSorted((a, b) => rank(a) - rank(b))) {
    const { purpose, runs = "" } = command;
    if (purpose === "test" && !/[&;|]/.test(runs) && isIdle(runs)) continue;
    const covering = kept.filter((other) => covers(other, command));
    if (covering.length === 0) kept.push({ ...command, others: [] });
    else if (addsChecker(covering, command)) covering[0]?.others?.push(command);
  }
  return kept.sort((a, b) => purposes.indexOf(a.purpose) - purposes.indexOf(b.purpose));
}

/** A change must pass every checker that CI runs. Settings alone do not show that CI runs one. */
function addsChecker(covering: Command[], next: Command): boolean {
  const named = covering.flatMap((command) => [command, ...(command.others ?? [])]);
  const isRun = next.origin === "workflow" || named.every(({ origin }) => origin === "convention");
  const isNew = (name: string) => !named.some((other) => checkersOf(other).includes(name));
  return isRun && named.length < MAX_CHECKERS && covering[0]?.purpose === next.purpose && checkersOf(next).some(isNew);
}

function covers(kept: Command, next: Command): boolean {
  if ((next.origin !== "script" && kept.runs?.includes(next.typed)) || next.runs === kept.typed) return true;
  if (kept.purpose !== next.purpose) return false;
  // Beside a package.json, a Makefile may well be for another language.
  if (next.origin === "script" && next.toolchain === "any")
    return !next.runs || /\b(?:npm|npx|pnpm|yarn|bun|node)\b/.test(next.runs) || next.runs === kept.runs;
  return kept.toolchain === next.toolchain || kept.toolchain === "any" || next.toolchain === "any";
}
