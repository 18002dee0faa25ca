// Makes dist/client.tgz, the package that a server offers at /client.tgz: the `ibid` command without the server.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const NAME = "ibid-memory-client";
/** Npm installs these. A native module cannot be bundled, and every hook would have to parse a bundled undici. */
const INSTALLED = ["@photostructure/sqlite", "undici"];

const bundled = (root) => ({
  packages: "bundle",
  external: INSTALLED,
  // The `main` of jsonc-parser is a UMD file, whose imports esbuild cannot follow.
  mainFields: ["module", "main"],
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  minifyWhitespace: true,
  metafile: true,
  plugins: [
    {
      name: "without-server",
      setup: (build) =>
        build.onResolve({ filter: /^\.\.\/(?:serve|demo|backup)\.ts$/ }, ({ resolveDir }) =>
          resolveDir === join(root, "lib/cli/commands") ? { path: join(root, "lib/cli/without-server.ts") } : null,
        ),
    },
  ],
});

/** The licences of bundled packages require their notices to go with the code. */
function noticesOf(root, results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(join(root, folder, file), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const files = readdirSync(join(root, folder)).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map(read)].join("\n\n");
  });
}

export async function packClient(root, compile) {
  const { version, license, type, engines, bin, dependencies } = JSON.parse(readFileSync(join(root, "package.json")));
  const manifest = { name: NAME, version, private: true, license, type, engines, bin };
  const installed = Object.fromEntries(INSTALLED.map((name) => [name, dependencies[name]]));
  const folder = mkdtempSync(join(tmpdir(), "ibid-client-"));
  try {
    const results = await compile(join(folder, "dist"), bundled(root));
    writeFileSync(join(folder, "THIRD-PARTY-NOTICES"), noticesOf(root, results).join("\n\n---\n\n"));
    copyFileSync(join(root, "LICENSE"), join(folder, "LICENSE"));
    writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, dependencies: installed }, null, 2));
    // Under `npm pack --dry-run` or `npm install -g`, those flags would reach this npm through the environment.
    const here = ["--global=false", "--location=project", "--dry-run=false", "--pack-destination", folder];
    execFileSync("npm", ["pack", folder, ...here, "--loglevel=error"], { cwd: folder, stdio: ["ignore", "ignore", 2] });
    copyFileSync(join(folder, `${NAME}-${version}.tgz`), join(root, "dist", "client.tgz"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
