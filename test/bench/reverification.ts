import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as delay } from "node:timers/promises";
import { followPush } from "../../lib/operations/facts/follow-push.ts";
import { findCommit } from "../../lib/operations/repositories/resolve-ref.ts";
import { benchServer } from "./bench-server.ts";
import { median, target, timed } from "./report.ts";

const FACTS_PER_FILE = 10;
const PUSHES = 21;
const BLOCKS_IN_HUGE_FILE = 30_000;

const range = (count) => Array.from({ length: count }, (_, index) => index);
const pathOf = (file) => `src/area${file % 30}/module${file}.ts`;

/** Six lines for each limit, the second of which defines it. */
const block = (name, value) =>
  `/** How much ${name} may take. */\nexport const LIMIT_${name} = ${value};\nexport function within${name}(amount: number) {\n  return amount <= LIMIT_${name};\n}\n\n`;
const moduleOf = (file, valueAt = (_index) => 5, blocks = FACTS_PER_FILE) =>
  range(blocks)
    .map((index) => block(`M${file}N${index}`, valueAt(index)))
    .join("");
const modules = (count, text) => Object.fromEntries(range(count).map((file) => [pathOf(file), text(file)]));
const SHARED = { "src/shared.ts": "export const clampAmount = (amount: number) => Math.max(0, amount);\n" };
const factAbout = (file, index, hasClaims = true) => {
  const name = `M${file}N${index}`;
  const claiming = `\`LIMIT_${name}\` in ${pathOf(file)} is 5. Call \`clampAmount\` before \`within${name}\`.`;
  const line = 6 * index + 2;
  return {
    text: hasClaims ? claiming : `The limit of ${name.toLowerCase()} is 5`,
    path: pathOf(file),
    range: { start: line, end: line },
  };
};

/** A tenth of the facts are stale, as in a repository that has been in use. */
async function seeded(factCount, hasClaims = true) {
  const files = factCount / FACTS_PER_FILE;
  const bench = await benchServer({ ...SHARED, ...modules(files, (file) => moduleOf(file)) });
  await bench.seed(
    range(files).flatMap((file) => range(FACTS_PER_FILE).map((index) => factAbout(file, index, hasClaims))),
  );
  await (await bench.push(modules(files, (file) => moduleOf(file, (index) => (index === 0 ? 6 : 5)))))();
  return {
    ...bench,
    name: `${factCount} facts${hasClaims ? "" : " that name nothing"}`,
    files,
    whole: [],
    verifying: [],
  };
}

const countStale = (bench) => bench.context.db.memory.count({ where: { verification: "stale" } });
const withTwoChanged = (file) => ({ [pathOf(file)]: moduleOf(file, (index) => (index < 2 ? 6 : 5)) });

/** The same work as the push's job, with the fetch, which does not depend on the facts, left out. */
async function timeVerifyingAlone(bench, file) {
  const before = await findCommit(bench.context, await bench.repository());
  await bench.push(withTwoChanged(file));
  await bench.context.db.repository.updateMany({ data: { refsVersion: { increment: 1 } } });
  const repository = await bench.repository();
  await findCommit(bench.context, repository);
  return timed(() => followPush(bench.context, repository, { ref: "refs/heads/main", before }));
}

async function longestStall(work) {
  const histogram = monitorEventLoopDelay({ resolution: 1 });
  histogram.enable();
  const ms = await timed(work);
  await delay(5);
  histogram.disable();
  return { "took ms": Math.round(ms), "longest stall ms": Math.round(histogram.max / 1e6) };
}

async function stalls(bench) {
  const afterPush = async (changes) => longestStall(await bench.push(changes));
  const rows = { "nothing (baseline)": await longestStall(() => delay(3000)) };
  const reformatted = (file) => `// Moved.\r\n${moduleOf(file, (index) => 5 + (index % 2)).replaceAll("\n", "\r\n")}`;
  rows["every file reformatted and edited"] = await afterPush(modules(bench.files, reformatted));
  const renamed = range(bench.files).flatMap((file) => [
    [pathOf(file), null],
    [`lib/part${file}.ts`, moduleOf(file, () => 5, 8)],
  ]);
  rows["every file renamed and cut"] = await afterPush(Object.fromEntries(renamed));

  const huge = bench.files;
  await (await bench.push({ [pathOf(huge)]: moduleOf(huge, () => 5, BLOCKS_IN_HUGE_FILE) }))();
  await bench.seed([
    ...range(100).map((index) => factAbout(huge, index * 250)),
    { text: "Limits are amounts", path: pathOf(huge) },
  ]);
  const edited = `// Moved.\n${moduleOf(huge, (index) => 5 + (index % 3), BLOCKS_IN_HUGE_FILE - 1000)}`;
  rows[`100 facts in a file of ${(edited.length / 2 ** 20).toFixed(1)} MB`] = await afterPush({
    [pathOf(huge)]: edited,
  });
  return rows;
}

export async function reverification() {
  const benches = [await seeded(1000), await seeded(10_000), await seeded(10_000, false)];
  for (let push = 0; push < PUSHES; push++) {
    for (const bench of benches) {
      bench.whole.push(await timed(await bench.push(withTwoChanged(push))));
      bench.verifying.push(await timeVerifyingAlone(bench, PUSHES + push));
    }
  }
  const rows = {};
  for (const bench of benches) {
    if ((await countStale(bench)) !== bench.files + 2 * PUSHES)
      throw new Error("The pushes did not give the expected verdicts.");
    rows[bench.name] = {
      "webhook to verdict ms": Math.round(median(bench.whole)),
      "without the fetch ms": Math.round(median(bench.verifying)),
    };
  }
  console.table(rows);
  const [small, large, plain] = benches;
  for (const measure of ["whole", "verifying"]) {
    const ratio = median(large[measure]) / median(small[measure]);
    target(
      `a one-file push costs at most twice as much${measure === "whole" ? "" : ", without the fetch"}: ${ratio.toFixed(2)}`,
      ratio <= 2,
    );
    const added = median(large[measure]) / median(plain[measure]);
    target(
      `claims add at most a quarter${measure === "whole" ? "" : ", without the fetch"}: ${added.toFixed(2)}`,
      added <= 1.25,
    );
  }
  await small.close();
  await plain.close();

  const stallRows = await stalls(large);
  console.table(stallRows);
  const longest = Math.max(...Object.values(stallRows).map((row) => row["longest stall ms"]));
  target(`the event loop never stalls for over 100 ms: ${longest}`, longest <= 100);
  await large.close();
}
