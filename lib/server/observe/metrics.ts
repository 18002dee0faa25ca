import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Database } from "../../db/database.ts";
import { isDatabaseUp } from "../../db/database-up.ts";
import { countJobs } from "../../db/job-queries.ts";
import { jobNames } from "../../db/queue.ts";
import type { Context } from "../../operations/context.ts";
import { keepsFailing } from "../../operations/system/failed-jobs.ts";

export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics({ db, pool }: Database) {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name: `ibid_${name}`, help, labelNames, registers: [registry] });
  const requests = new Histogram({
    name: "ibid_http_request_duration_seconds",
    help: "Time to answer a request.",
    labelNames: ["method", "route", "status"],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10],
    registers: [registry],
  });
  const databaseUp = gauge("database_up", "Whether the database answers.");
  const connections = gauge("database_connections", "This server's connections, and who waits for one.", "state");
  const jobs = gauge("jobs", "Jobs that have not ended, on all servers.", "queue", "state");
  const delay = gauge("job_delay_seconds", "How long the oldest job has waited for its first attempt.", "queue");
  const failing = gauge("failing_jobs", "Jobs that keep failing or were given up, as /admin lists them.");
  const cacheBytes = gauge("git_cache_bytes", "The size of this server's git cache.");
  const mirrors = gauge("git_cache_repositories", "Repositories in this server's git cache.");

  async function readJobs(): Promise<void> {
    const counts = await countJobs(db);
    const failed = await db.failedJob.count({ where: keepsFailing });
    for (const queue of jobNames) {
      for (const state of ["waiting", "retrying", "running"]) jobs.set({ queue, state }, 0);
      delay.set({ queue }, 0);
    }
    for (const { name: queue, state, count, overdueSeconds } of counts) {
      jobs.set({ queue, state }, count);
      if (state === "waiting") delay.set({ queue }, overdueSeconds);
    }
    failing.set(failed);
  }

  return {
    observeRequest: (labels: { method: string; route: string; status: number }, seconds: number) =>
      requests.observe(labels, seconds),
    /** In Prometheus' text format. No label names an account, a repository or a person. */
    async read(context: Context | undefined) {
      connections.set({ state: "idle" }, pool.idleCount);
      connections.set({ state: "busy" }, pool.totalCount - pool.idleCount);
      connections.set({ state: "awaited" }, pool.waitingCount);
      const { bytes = 0, repositories = 0 } = context?.mirrors.usage() ?? {};
      cacheBytes.set(bytes);
      mirrors.set(repositories);
      const isUp = await isDatabaseUp(db);
      databaseUp.set(Number(isUp));
      if (isUp && context) await readJobs();
      return { text: await registry.metrics(), contentType: registry.contentType };
    },
  };
}
