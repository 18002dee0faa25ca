// Trains the comment classifier on FOLDER/comments.jsonl and the written examples. The same data gives the same file.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { bundling, root } from "./steps.mjs";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node scripts/train-triage.mjs FOLDER, where FOLDER holds comments.jsonl.");
  process.exit(2);
}

const outfile = join(root, "node_modules", ".cache", "ibid-bench", "triage-training.mjs");
await build({ ...bundling, entryPoints: ["test/bench/triage-training.ts"], outfile });
const { readComments, readExamples, train } = await import(pathToFileURL(outfile).href);

const weights = train(readComments(folder), readExamples(join(root, "test/bench/triage-examples.txt")));
writeFileSync(join(root, "lib/learning/comments/weights.json"), `${JSON.stringify(weights, null, 2)}\n`);
console.log(`Wrote ${Object.keys(weights).length} weights.`);
