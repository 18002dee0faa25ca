// Builds Ibid and the benchmarks, and runs those with the given arguments.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildAll, bundling, root } from "./steps.mjs";

await buildAll();
const outdir = join(root, "node_modules", ".cache", "ibid-bench");
const { build } = await import("esbuild");
await build({
  ...bundling,
  entryPoints: ["test/bench/main.ts"],
  outdir,
  outExtension: { ".js": ".mjs" },
});
process.chdir(process.env.INIT_CWD ?? process.cwd());
await import(pathToFileURL(join(outdir, "main.mjs")).href);
