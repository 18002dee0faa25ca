// Installs and builds whatever is missing or out of date. It uses Node alone, since it runs before anything is installed,
// and writes to standard error, which leaves standard output to the command that follows.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { packClient } from "./pack-client.mjs";
import { ACTION_SALT, sealPages } from "./seal-pages.mjs";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const bundling = {
  absWorkingDir: root,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
};

export function run(command, args, { env = {}, stdout = 2 } = {}) {
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    stdio: ["ignore", stdout, 2],
    env: {
      ...process.env,
      PATH: `${join(root, "node_modules", ".bin")}${delimiter}${process.env.PATH}`,
      NEXT_TELEMETRY_DISABLED: "1",
      CHECKPOINT_DISABLE: "1",
      // Any existing file keeps Prisma from downloading an engine that Ibid never runs.
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      ...env,
    },
  });
  if (status === 0) return;
  console.error(`\`${command} ${args.join(" ")}\` failed${error ? `: ${error.message}` : "."}`);
  process.exit(1);
}

function fingerprint(inputs) {
  const hash = createHash("sha256");
  const add = (path) => {
    const file = join(root, path);
    if (!statSync(file).isDirectory()) hash.update(path).update(readFileSync(file));
    else for (const name of readdirSync(file).sort()) add(join(path, name));
  };
  for (const input of inputs) add(input);
  return hash.digest("hex");
}

async function step(title, stamp, inputs, work) {
  const file = join(root, stamp);
  const current = fingerprint(inputs);
  if (existsSync(file) && readFileSync(file, "utf8") === current) return;
  console.error(`${title}…`);
  await work(current);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, current);
}

/** Under `npm pack --dry-run` or `npm install -g`, those flags would reach this install through the environment. */
function installFromLockfile() {
  const here = ["--global=false", "--location=project", "--dry-run=false", "--package-lock", "--prefix", root];
  const everything = ["--include=dev", "--include=optional", "--include=peer"];
  run("npm", ["ci", ...here, ...everything, "--bin-links", "--ignore-scripts", "--no-audit", "--loglevel=error"]);
}

function installIfMissing(kind) {
  const names = Object.keys(JSON.parse(readFileSync(join(root, "package.json"), "utf8"))[kind]);
  if (names.every((name) => existsSync(join(root, "node_modules", name)))) return;
  console.error("Installing the missing packages…");
  installFromLockfile();
}

/** With `tools: "if needed"`, a built tree that has no development dependencies stays without them. */
export async function install({ tools } = {}) {
  await step("Installing dependencies", "node_modules/.ibid-stamp", ["package-lock.json"], () => {
    const record = join(root, "node_modules", ".package-lock.json");
    const installedByHand =
      existsSync(record) && statSync(record).mtimeMs >= statSync(join(root, "package-lock.json")).mtimeMs;
    if (!installedByHand) installFromLockfile();
  });
  installIfMissing("dependencies");
  if (tools !== "if needed") installIfMissing("devDependencies");
}

function buildStep(title, stamp, inputs, work) {
  return step(title, stamp, inputs, (current) => {
    installIfMissing("devDependencies");
    return work(current);
  });
}

/** The programs that both packages have. */
const programs = {
  main: "lib/cli/main.ts",
  "history-query": "lib/client/history/query-process.ts",
  "import-worker": "lib/formats/import-worker.ts",
  "launcher-process": "lib/base/launcher-process.ts",
};

/** The `ibid` command, the start-up hook and `track` are CommonJS. lib/cli/bin.ts says why. */
async function compile(outdir, entryPoints, options = {}) {
  const { build } = await import("esbuild");
  const shared = { ...bundling, outdir, ...options };
  const commonJs = { format: "cjs", outExtension: { ".js": ".cjs" } };
  return Promise.all([
    build({ ...shared, entryPoints, splitting: true }),
    build({ ...bundling, ...commonJs, outdir, entryPoints: { ibid: "lib/cli/bin.ts" }, bundle: false }),
    build({
      ...shared,
      ...commonJs,
      entryPoints: ["lib/cli/context.ts", "lib/cli/track.ts"],
      supported: { "dynamic-import": false },
      define: { "import.meta.url": "ownUrl" },
      banner: { js: '"use strict"; const ownUrl = require("node:url").pathToFileURL(__filename).href;' },
    }),
  ]);
}

export async function buildServer(options) {
  await install(options);
  await buildStep(
    "Generating the database client",
    "lib/db/generated/.stamp",
    ["prisma/schema.prisma", "package-lock.json"],
    () => run("prisma", ["generate", "--no-hints"]),
  );
  await buildStep("Building the server", "dist/.stamp", ["lib", "package-lock.json", "scripts/steps.mjs"], async () => {
    rmSync(join(root, "dist"), { recursive: true, force: true });
    await compile("dist", {
      ...programs,
      "pglite-worker": "lib/db/pglite-worker.ts",
      "shrink-worker": "lib/server/webhooks/shrink-worker.ts",
    });
  });
}

export async function buildAll(options) {
  await buildServer(options);
  const inputs = ["dist/.stamp", "package.json", "scripts/pack-client.mjs"];
  await buildStep("Packing the client", "dist/.client.stamp", inputs, () =>
    packClient(root, (outdir, settings) => compile(outdir, programs, settings)),
  );
  const settings = ["next.config.ts", "postcss.config.mjs", "package-lock.json", "scripts/seal-pages.mjs"];
  await buildStep("Building the pages", ".next/.stamp", ["app", "lib/base", "lib/domain", ...settings], (sources) => {
    const env = { NODE_ENV: "production", NEXT_SERVER_ACTIONS_ENCRYPTION_KEY: ACTION_SALT, IBID_BUILD_ID: sources };
    run("next", ["build"], { env });
    sealPages(root);
  });
}
