import { setTimeout as delay } from "node:timers/promises";
import { benchServer } from "./bench-server.ts";
import { target, timed } from "./report.ts";

const MEMORIES = 100_000;
const FILE = Array.from(
  { length: 40 },
  (_, line) => `export const LIMIT_${line} = ${line}; // How much step ${line} may take.`,
);

const megabytes = () => process.memoryUsage.rss() / 2 ** 20;

/** The process holds the server, its embedded database, the sandbox and the client that downloads. */
export async function exportMemory() {
  const bench = await benchServer({ "src/limits.ts": FILE.join("\n") });
  await bench.seed([{ text: "The limit of step 20 is 20", path: "src/limits.ts", range: { start: 18, end: 24 } }]);
  await bench.multiply(MEMORIES);
  const call = await bench.apiOf("org-owner");
  await delay(1000);

  const before = megabytes();
  let peak = before;
  const sampler = setInterval(() => {
    peak = Math.max(peak, megabytes());
  }, 10);
  const { id } = await (await call("POST", "/orgs/acme/exports", { kind: "facts" })).json();
  const jobMs = await timed(async () => {
    while ((await (await call("GET", `/exports/${id}`)).json()).state === "running") await delay(250);
  });
  let [lines, bytes] = [0, 0];
  const downloadMs = await timed(async () => {
    for await (const chunk of (await call("GET", `/exports/${id}/download`)).body) {
      bytes += chunk.length;
      for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
    }
  });
  clearInterval(sampler);
  await bench.close();

  if (lines !== MEMORIES) throw new Error(`The export has ${lines} lines.`);
  const row = {
    lines,
    "file MB": bytes / 2 ** 20,
    "job s": jobMs / 1000,
    "download s": downloadMs / 1000,
    "MB before": before,
    "MB at peak": peak,
  };
  console.table([Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Math.round(value)]))]);
  target(`under 200 MB of extra memory: ${Math.round(peak - before)}`, peak - before < 200);
}
