// `npm test`, or with --full the slow tests of `npm run test:full`.
// Outside CI, a missing PostgreSQL or Chromium skips its tests with a loud warning.
import { spawnSync } from "node:child_process";
import { findChromium, findPostgres } from "../test/support/programs.mjs";
import { buildAll, root, run } from "./steps.mjs";

const check = (command, ...args) => run(command, args, { stdout: 1 });

await buildAll();

if (!(await findChromium())) {
  console.error("No Chromium is on the PATH. Asking Playwright for one…");
  spawnSync("npx", ["playwright", "install", "chromium"], { cwd: root, stdio: "inherit", timeout: 300_000 });
}
const hasChromium = Boolean(await findChromium());
const gaps = [
  !findPostgres() && "PostgreSQL was not found (no initdb): the integration tests run on the embedded database only.",
  !hasChromium && "Chromium was not found: the browser tests do not run. Install it, or set CHROMIUM_PATH.",
].filter(Boolean);
const warn = () => gaps.length > 0 && console.error(["", "!".repeat(100), ...gaps, "!".repeat(100), ""].join("\n"));

warn();
if (gaps.length > 0 && process.env.CI) process.exit(1);

/** Each run leaves its times by file and by test in test-results/. */
function vitest(name, ...projects) {
  const times = ["--reporter=default", "--reporter=json", `--outputFile=test-results/${name}.json`];
  check("vitest", "run", ...projects.map((project) => `--project=${project}`), ...times);
}

if (process.argv.includes("--full")) {
  check("node", "scripts/check-regexps.mjs");
  vitest("full", "full-*");
} else {
  check("biome", "ci", "--error-on-warnings", ".");
  check("tsc", "--noEmit");
  check("node", "scripts/check-layers.mjs");
  check("node", "dist/ibid.cjs", "audit");
  check("node", "scripts/migrations.mjs", "check");
  vitest("quick", "unit", "integration-*");
  if (hasChromium) check("playwright", "test", "--output=test-results/browser");
}
warn();
