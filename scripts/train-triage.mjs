// Trains the comment classifier. The same data gives the same file.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { bundling, root } from "./steps.mjs";

const [folder, clone] = process.argv.slice(2);
if (!folder || !clone) {
  console.error("Usage: node scripts/train-triage.mjs FOLDER CLONE");
  console.error("FOLDER holds comments.jsonl, and CLONE is a clone of github.com/baz-scm/awesome-reviewers.");
  process.exit(2);
}

const outfile = join(root, "node_modules", ".cache", "ibid-bench", "triage-training.mjs");
await build({ ...bundling, entryPoints: ["test/bench/triage-training.ts"], outfile });
const { prepared, readSamples, train } = await import(pathToFileURL(outfile).href);

const { data, extra, examples } = readSamples(folder, clone, join(root, "test", "bench"));
const weights = train(prepared([...data, ...extra, ...examples]));
writeFileSync(join(root, "lib/learning/reviews/weights.json"), `${JSON.stringify(weights, null, 2)}\n`);
console.log(`Wrote ${Object.keys(weights).length} weights.`);
