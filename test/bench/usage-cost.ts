import { flushUsage } from "../../lib/operations/recall/flush-usage.ts";
import { benchServer } from "./bench-server.ts";
import { corpus } from "./corpus.ts";
import { median, target, timed } from "./report.ts";

const TASKS = 100;
const WARM_UP = 2;
const ROUNDS = 8;

/** Two equal servers get the same tasks in turn. Only one counts deliveries, and is ranked by them. */
export async function usageCost() {
  const { files, facts, tasks } = corpus(2000, TASKS * (WARM_UP + ROUNDS));
  const sides = [];
  for (const selfReported of [true, false]) {
    const bench = await benchServer(files);
    await bench.seed(facts);
    sides.push({ bench, selfReported, api: await bench.apiOf("reader"), times: [], flushMs: 0 });
  }
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    for (const [index, { query, paths }] of tasks.slice(round * TASKS, (round + 1) * TASKS).entries()) {
      for (const { api, selfReported, times } of index % 2 ? sides : sides.toReversed()) {
        const request = { repository: "acme/bench", query, paths, selfReported };
        const ms = await timed(async () => (await api("POST", "/recall", request)).json());
        if (round >= WARM_UP) times.push(ms);
      }
    }
    for (const side of sides) {
      const ms = await timed(() => flushUsage(side.bench.context));
      if (round >= WARM_UP) side.flushMs += ms;
    }
  }
  const [plain, counted] = sides.map(({ times, flushMs }) => ({
    "median recall ms": Number(median(times).toFixed(2)),
    "mean recall ms": Number((times.reduce((sum, ms) => sum + ms) / times.length).toFixed(2)),
    "background ms for each": Number((flushMs / times.length).toFixed(2)),
  }));
  console.table({ "not counted": plain, counted });
  const ratio = counted["median recall ms"] / plain["median recall ms"];
  target(`counting adds under 5% to a recall: ${ratio.toFixed(3)}`, ratio < 1.05);
  for (const { bench } of sides) await bench.close();
}
