import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

const pathFolders = (process.env.PATH ?? "").split(delimiter);

function findIn(folders, names) {
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The folder of PostgreSQL's server programs. Debian keeps them off the PATH. */
export function findPostgres() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => b - a) : [];
  const initdb = findIn([...pathFolders, ...versions.map((version) => join(debian, version, "bin"))], ["initdb"]);
  return initdb && dirname(realpathSync(initdb));
}

/** The headless shell comes first, being the lighter. */
export async function findChromium() {
  const { chromium } = await import("@playwright/test");
  const onPath = findIn(pathFolders, ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]);
  return [process.env.CHROMIUM_PATH, onPath, chromium.executablePath()].find((path) => path && existsSync(path));
}
