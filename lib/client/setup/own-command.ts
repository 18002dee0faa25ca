import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { packagePath } from "../../base/package-path.ts";

export const INSTALL_ADVICE =
  "Run `npm install -g URL/client.tgz` with your server's URL, or `npm run build && npm link` in a clone of Ibid.";

/** The path of this installation's CLI script. */
export const ownProgram = () => packagePath("dist", "ibid.cjs");

/** Finds `ibid` as an agent would, so without the PATH entries that npx and `npm run` add. */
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
