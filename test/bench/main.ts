import { cpus } from "node:os";
import { Command } from "commander";
import { auditSpeed } from "./audit-speed.ts";
import { backupMemory } from "./backup-memory.ts";
import { readCases } from "./cases.ts";
import { consoleScale } from "./console-scale.ts";
import { exportMemory } from "./export-memory.ts";
import { githubRequests } from "./github-requests.ts";
import { historySpeed } from "./history-speed.ts";
import { coldHookSpeed, hookSpeed } from "./hook-speed.ts";
import { importSpeed } from "./import-speed.ts";
import { limits } from "./limits.ts";
import { mcpSpeed } from "./mcp-speed.ts";
import { recallQuality } from "./recall-quality.ts";
import { reverification } from "./reverification.ts";
import { staleness } from "./staleness.ts";
import { stalls } from "./stalls.ts";
import { trackAccuracy } from "./track-accuracy.ts";
import { trackSpeed } from "./track-speed.ts";
import { triageQuality } from "./triage-quality.ts";
import { usageCost } from "./usage-cost.ts";
import { webhookLoad } from "./webhook-load.ts";

const program = new Command("npm run bench --")
  .argument("[names...]", "as in docs/reference/figures.md; all by default")
  .option("--citations <folder>", "holds cases.jsonl and speed.jsonl")
  .option("--repos <pattern>", "where each case's git directory is, such as clones/{owner}/{name}.git")
  .option("--staleness <folder>", "holds cases.jsonl, with facts that are labelled at a later commit")
  .option("--model", "has the configured model answer the re-checks of `staleness` too")
  .option("--recall <folder>", "holds facts.jsonl and queries.jsonl")
  .option("--reviews <folder>", "holds comments.jsonl")
  .option("--comments <clone>", "a clone of baz-scm/awesome-reviewers")
  .option("--only <pattern>", "narrows `stalls` to the inputs with such a name")
  .option("--records <count>", "the size of the file for `import`", "10000")
  .parse();
const { citations, repos, recall, reviews, comments, only, records, staleness: labelled, model } = program.opts();

const withCases = (file, bench) => () =>
  citations && repos
    ? bench(readCases(citations, file, repos))
    : console.log("Skipped: it needs --citations and --repos.");

const benches = {
  accuracy: withCases("cases.jsonl", trackAccuracy),
  speed: withCases("speed.jsonl", trackSpeed),
  staleness: () => (repos ? staleness(labelled, repos, model) : console.log("Skipped: it needs --repos.")),
  audit: auditSpeed,
  reverify: reverification,
  import: () => importSpeed(Number(records)),
  export: exportMemory,
  backup: backupMemory,
  relevance: () => (recall ? recallQuality(recall) : console.log("Skipped: it needs --recall.")),
  triage: () =>
    reviews && comments ? triageQuality(reviews, comments) : console.log("Skipped: it needs --reviews and --comments."),
  mcp: mcpSpeed,
  hook: () => hookSpeed().then(coldHookSpeed),
  history: historySpeed,
  webhooks: webhookLoad,
  console: consoleScale,
  limits,
  usage: usageCost,
  github: githubRequests,
  stalls: () => stalls(only),
};
const names = program.args.length > 0 ? program.args : Object.keys(benches);
for (const name of names)
  if (!Object.hasOwn(benches, name)) program.error(`There is no benchmark ${name}.`, { exitCode: 2 });

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of names) {
  console.log(`\n${name}`);
  await benches[name]();
}
