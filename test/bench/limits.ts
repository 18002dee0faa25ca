import { readFileSync } from "node:fs";
import { flood, MEMORY_CAP_MB, oversized, startWithLimitsInReach } from "../support/oversized.ts";
import { startPostgresServer } from "../support/postgres-server.ts";
import { findPostgres } from "../support/programs.mjs";
import { prepareServed } from "../support/served.ts";
import { target } from "./report.ts";

const REQUESTS_PER_MINUTE = 6000;

/** Each limit exceeded tenfold, on a real server under a memory cap. Times run from the first byte sent. */
export async function limits() {
  if (!findPostgres() || process.platform !== "linux") return console.log("Skipped: it needs PostgreSQL and Linux.");
  const postgres = await startPostgresServer({ fsync: "off" });
  const { DATABASE_URL } = postgres.variables;
  const served = await prepareServed({ DATABASE_URL });
  try {
    await measure(await startWithLimitsInReach(served));
  } finally {
    await served.close();
    await postgres.close();
  }
}

/** User and system time, which Linux counts in hundredths of a second. */
function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

async function measure(scene) {
  const { served } = scene;
  const megabytes = (field) => {
    const status = readFileSync(`/proc/${served.child.pid}/status`, "utf8");
    return Math.round(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1] / 1024);
  };
  const before = megabytes("VmRSS");
  let peak = before;
  const sampler = setInterval(() => {
    if (served.isAlive()) peak = Math.max(peak, megabytes("VmRSS"));
  }, 10).unref();

  const rows = [];
  for (const { limit, way, named, attempt } of oversized) {
    const cpuBefore = cpuMs(served.child.pid);
    const { text, ms } = await attempt(scene);
    const cpu = cpuMs(served.child.pid) - cpuBefore;
    rows.push({ limit, way, named: named.test(text), ms: Math.round(ms), "server's CPU ms, to the body's end": cpu });
  }
  const refused = (await flood(scene, REQUESTS_PER_MINUTE)).filter(({ status }) => status === 429);
  rows.push({
    limit: "requests a minute",
    way: `slowest of ${refused.length} refusals`,
    named: refused.length > 0 && refused.every(({ text }) => text.includes("requests a minute")),
    ms: Math.round(refused.reduce((slowest, { ms }) => Math.max(slowest, ms), 0)),
  });
  clearInterval(sampler);
  peak = Math.max(peak, megabytes("VmHWM") || 0);

  console.table(rows);
  const slowest = Math.max(...rows.map(({ ms }) => ms));
  target(
    "every refusal names its limit",
    rows.every(({ named }) => named),
  );
  target(`every refusal within a second: the slowest took ${slowest} ms`, slowest < 1000);
  target(
    `alive under a cap of ${MEMORY_CAP_MB} MB: ${before} MB resident before, ${peak} MB at peak`,
    served.isAlive(),
  );
}
