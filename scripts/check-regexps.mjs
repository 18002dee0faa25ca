// No regular expression may take more than linear time, by recheck's analysis. Arguments narrow the check to some paths.
// A pattern is exempt if a comment on its line, or right above its statement, starts "// Not linear:" and gives the reason.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { check } from "recheck";
import { partsOf } from "./regexp-parts.mjs";
import { findRegExps } from "./regexp-sources.mjs";
import { root } from "./steps.mjs";

/** Every limit counts steps and none counts time, and the seed is fixed, so a busy machine gives the same verdicts. */
const parameters = {
  timeout: null,
  attackTimeout: null,
  incubationTimeout: null,
  seedingTimeout: null,
  recallTimeout: -1,
  randomSeed: 0,
  checker: "fuzz",
  maxIteration: 1,
  maxInitialGenerationSize: 200,
  maxGenerationSize: 10,
  crossoverSize: 5,
  mutationSize: 10,
  maxSimpleRepeatCount: 3,
  maxAttackStringSize: 30_000,
  attackLimit: 20_000_000,
};
const CONCURRENCY = 2;

// recheck would prefer Java, which takes far more CPU for the same verdicts than its native build.
if (readdirSync(join(root, "node_modules")).some((name) => /^recheck-(?:linux|macos)-/.test(name)))
  process.env.RECHECK_BACKEND = "native";

const cacheFile = join(root, "node_modules", ".cache", "ibid-regexps.json");
const { version } = JSON.parse(readFileSync(join(root, "node_modules", "recheck", "package.json"), "utf8"));
const settings = JSON.stringify([version, parameters]);
const cache = existsSync(cacheFile) ? JSON.parse(readFileSync(cacheFile, "utf8")) : {};
const verdicts = cache.settings === settings ? cache.verdicts : {};

async function verdictOf(source, flags) {
  const key = `/${source}/${flags}`;
  verdicts[key] ??= await check(source, flags, parameters).then(({ status, complexity, attack, error }) => ({
    status,
    complexity: complexity?.type,
    detail: error
      ? `cannot be analysed (${error.message ?? error.kind})`
      : `is ${complexity.summary} on ${attack?.pattern}`,
  }));
  return verdicts[key];
}

async function faultOf({ source, flags }) {
  for (const part of partsOf(source)) {
    // A sticky pattern is tried at one position only. The flags that are dropped do not change the cost of a match.
    const anchored = flags.includes("y") ? `^(?:${part.source})` : part.source;
    const { status, complexity, detail } = await verdictOf(anchored, flags.replace(/[dgy]/g, "").replace("v", "u"));
    if (status === "safe" || (part.exponentialOnly && complexity === "polynomial")) continue;
    return `/${part.source.slice(0, 100)}/ ${detail}`;
  }
  return undefined;
}

function isExempt({ file, line }) {
  const lines = readFileSync(join(root, file), "utf8").split("\n", line);
  // Back over the comments, and over a line such as `const name =` that the formatter has wrapped.
  const start = lines.findLastIndex((text, index) => index < line - 1 && !/^\s*\/\/|[=(]$/.test(text));
  return lines.slice(start + 1).some((text) => /\/\/ Not linear: \S/.test(text));
}

const wanted = process.argv.slice(2);
const files = ["app", "lib"]
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((path) => `${folder}/${path}`))
  .filter((path) => /\.tsx?$/.test(path) && !/^lib\/(?:db\/generated|sandbox)\//.test(path));
const isWanted = ({ file }) => wanted.length === 0 || wanted.some((path) => file.startsWith(path));

const { patterns, unseen } = await findRegExps(files);
const findings = unseen
  .filter((place) => isWanted(place) && !isExempt(place))
  .map((place) => ({
    ...place,
    fault: "is built in a function, where this check cannot see it. Build it at the top level",
  }));
const checked = patterns.filter((pattern) => isWanted(pattern) && !isExempt(pattern));
const queue = checked.values();
await Promise.all(
  Array.from({ length: CONCURRENCY }, async () => {
    for (const pattern of queue) {
      const fault = await faultOf(pattern);
      if (fault) findings.push({ ...pattern, fault });
    }
  }),
);
mkdirSync(dirname(cacheFile), { recursive: true });
writeFileSync(cacheFile, JSON.stringify({ settings, verdicts }));

const report = findings
  .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line)
  .map(({ file, line, fault }) => `${file}:${line} ${fault}`);
console.log([...new Set(report)].join("\n") || `${checked.length} regular expressions take linear time.`);
process.exit(findings.length > 0 ? 1 : 0);
