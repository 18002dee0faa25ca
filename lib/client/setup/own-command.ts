import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { packagePath } from "../../base/package-path.ts";

export const INSTALL_ADVICE = "In your clone of Ibid, run `npm run build && npm link`.";

/** This very installation's program, for Node to run. */
export const ownProgram = () => packagePath("dist", "ibid.cjs");

/** Where an agent would find `ibid`. The folders that npx and `npm run` add are gone by then. */
export function findIbidOnPath(): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !/node_modules[/\\]\.bin[/\\]?$/.test(folder))
    .map((folder) => join(folder, process.platform === "win32" ? "ibid.cmd" : "ibid"))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
