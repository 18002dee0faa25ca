import { findNodeAtLocation, type ParseError, parseTree } from "jsonc-parser";
import { type Command, placeAt, purposes, type SourceFile, scriptNames } from "./command.ts";

const managerByLockFile = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};
const placeholder = /^(?:echo\b[^&|;]*(?:(?:&&|;) *exit \d)?|exit \d|true|:)?$/;
/** Without one of these options, Prettier changes and checks nothing. */
const onlyPrints = /^prettier (?!(?:.* )?-(?:-write|-check|-list-different|[wcl])\b)/;

/** The package manager that a folder names, in its manifest or by a lock file. Of several lock files, the one that CI installs from. */
export function packageManagerOf(
  file: SourceFile | undefined,
  hasFile: (name: string) => boolean,
  installers: string[],
): string | undefined {
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(file?.lines.join("\n") ?? "")?.[1];
  const locked = Object.entries(managerByLockFile).flatMap(([name, manager]) => (hasFile(name) ? manager : []));
  return declared ?? locked.find((manager) => installers.includes(manager)) ?? locked[0];
}

/** The package managers with which a workflow installs the project's own dependencies. */
export function installersIn({ lines }: SourceFile): string[] {
  return lines.flatMap((line) => /\b(npm|pnpm|yarn|bun) (?:ci|install|i)(?:$| --(?!global))/.exec(line)?.[1] ?? []);
}

export function packageCommandsOf({ path, lines }: SourceFile, manager: string): Command[] {
  const text = lines.join("\n");
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors);
  if (!tree || errors.length > 0) return [];
  return purposes.flatMap((purpose): Command[] => {
    for (const name of scriptNames[purpose]) {
      const script = findNodeAtLocation(tree, ["scripts", name]);
      const runs = script?.type === "string" ? script.value.trim().replace(/\s+/g, " ") : "";
      if (!script || placeholder.test(runs) || onlyPrints.test(runs)) continue;
      // `bun test` and `bun build` are Bun's own commands, and not the scripts.
      const needsRun = manager === "bun" || (manager === "npm" && name !== "test");
      const typed = `${manager} ${needsRun ? "run " : ""}${name}`;
      const places = [placeAt(path, text.slice(0, script.offset).split("\n").length)];
      const calls = new Set(runs.split(/[ "']/));
      const isCalled = (key: string) => calls.has(key) || calls.has(`${key.split(":")[0]}:*`);
      const scripts = script.parent?.parent?.children ?? [];
      const recipe = scripts.map(({ children: [key, body] = [] }) => isCalled(key?.value) && body?.value).join(" ");
      return [{ purpose, typed, runs, recipe, toolchain: "node", origin: "script", places }];
    }
    return [];
  });
}
