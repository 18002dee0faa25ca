import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { packagePath } from "../../lib/base/package-path.ts";
import { startPostgresServer } from "../support/postgres-server.ts";
import { findPostgres } from "../support/programs.mjs";
import { prepareServed } from "../support/served.ts";
import { target } from "./report.ts";
import { inputs } from "./worst-shapes.ts";

const MAX_STALL_MS = 250;
/** Four times the size costs four times as much if the work is linear, and sixteen times if it is quadratic. */
const MAX_GROWTH = 8;
/** Below this, a ratio is noise. */
const LEAST_TELLING_MS = 200;

/** The worst shapes of each input at its limit, on a real server that another tenant is using. */
export async function stalls(only = "") {
  if (!findPostgres() || process.platform !== "linux") return console.log("Skipped: it needs PostgreSQL and Linux.");
  const postgres = await startPostgresServer({ fsync: "off" });
  const { DATABASE_URL } = postgres.variables;
  const served = await prepareServed({ DATABASE_URL, IBID_RATE_LIMIT: "0" });
  try {
    await served.withDatabase(async (db) => {
      await served.issueTokens(db);
      await served.start();
      await measure(served, db, new RegExp(only, "i"));
    });
  } finally {
    await served.close();
    await postgres.close();
  }
}

async function measure(served, db, only) {
  const { pid } = served.child;
  const mainThreadMs = () => Number(readFileSync(`/proc/${pid}/task/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
  const jobsEnded = async () => {
    while ((await db.$queryRaw`SELECT 1 FROM pgboss.job WHERE state <= 'active' LIMIT 1`).length > 0) await delay(50);
  };
  const owner = served.sandbox.as("globex-owner");
  const repository = await owner.createRepository("globex", "bystander");
  await owner.push(repository, { files: { "AGENTS.md": "- Never log secrets.\n" } });
  await jobsEnded();
  const workerData = { url: served.url, token: served.tokens["globex-owner"], repository, pid };
  const probe = new Worker(packagePath("test", "bench", "stall-probe.mjs"), { workerData });
  const longestWait = async () => {
    probe.postMessage("report");
    return (await once(probe, "message"))[0];
  };

  async function cost(input, shape, share) {
    const send = await input.prepare(served, shape, share);
    await jobsEnded();
    await longestWait();
    const before = mainThreadMs();
    const status = await send();
    await jobsEnded();
    return { status, ...(await longestWait()), cpu: mainThreadMs() - before };
  }

  const rows = [];
  try {
    for (const input of inputs) {
      const shapes = Object.entries(input.shapes).filter(([name]) => only.test(`${input.name}: ${name}`));
      // Compiles the code on this path.
      if (shapes.length > 0) await cost(input, input.shapes.ordinary, 1 / 16);
      for (const [name, shape] of shapes) {
        const quarter = await cost(input, shape, 1 / 4);
        const full = await cost(input, shape, 1);
        const row = {
          input: `${input.name}: ${name}`,
          status: full.status,
          "CPU ms": Math.round(full.cpu),
          growth: Number((full.cpu / quarter.cpu).toFixed(1)),
          "wait ms": Math.round(Math.max(quarter.waited, full.waited)),
          "CPU ms in a wait": Math.round(Math.max(quarter.blocked, full.blocked)),
        };
        rows.push(row);
        console.error(Object.values(row).join("\t"));
      }
    }
  } finally {
    await probe.terminate();
  }

  console.table(rows);
  const worst = (column, among = rows) => among.reduce((most, row) => Math.max(most, row[column]), 0);
  const telling = rows.filter((row) => row["CPU ms"] >= LEAST_TELLING_MS);
  target(
    "no input is answered with a server error",
    rows.every(({ status }) => !(status >= 500)),
  );
  target(
    `four times the size costs under ${MAX_GROWTH} times as much: at most ${worst("growth", telling)}`,
    worst("growth", telling) < MAX_GROWTH,
  );
  target(`another tenant waits under ${MAX_STALL_MS} ms: at most ${worst("wait ms")}`, worst("wait ms") < MAX_STALL_MS);
}
