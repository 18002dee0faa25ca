import { setTimeout as delay } from "node:timers/promises";
import { fromPrisma, PgBoss } from "pg-boss";
import { createBurstDetector } from "../base/burst-detector.ts";
import { TimedOut } from "../base/errors.ts";
import { describeError, type Log, withLogFields } from "../base/log.ts";
import type { Database, Tx } from "./database.ts";
import type { CommentKind } from "./generated/enums.ts";
import { type Claim, HEARTBEAT_SECONDS, watchJobs } from "./job-watch.ts";

/** Job data holds only ids, because job rows outlive a deleted memory. */
export interface JobData {
  delivery: { deliveryId: string };
  reply: { repositoryId: string; kind: CommentKind; commentId: string };
  check: { repositoryId: string; headCommit: string; rerun: boolean; group?: { branch: string; baseCommit: string } };
  export: { exportId: string };
  purge: Record<string, never>;
  reading: { repositoryId: string };
  recheck: { repositoryId: string };
  review: { repositoryId: string; pullNumber: number };
  backfill: { repositoryId: string; runId: string; priority?: number };
  sweep: { ownerId?: string };
  redeliver: { failedJobId?: string; cursor?: string };
  reconcile: { installationId?: string; repositoryId?: string; force?: boolean };
}

export type JobName = keyof JobData;

export interface Attempt {
  /** The same for every attempt. */
  jobId: string;
  /** From 1. */
  count: number;
  last: boolean;
  /** Aborted when this server starts to shut down, after which another server may run the same job. */
  stopping: AbortSignal;
}

export type JobHandler<Name extends JobName> = (data: JobData[Name], attempt: Attempt) => Promise<void>;

export interface RetryPolicy {
  limit: number;
  firstDelaySeconds: number;
}

/** Exponential backoff capped at an hour, for about half a day in all. */
export const defaultRetryPolicy: RetryPolicy = { limit: 22, firstDelaySeconds: 1 };

export interface Timing {
  /** Higher goes first; 0 by default. */
  priority?: number;
  /** In seconds. */
  startAfter?: number;
}

export interface Queue {
  /** Jobs with one key run one at a time, across all servers. Call `wake` once the transaction has committed. */
  add<Name extends JobName>(tx: Tx, name: Name, key: string, data: JobData[Name], timing?: Timing): Promise<void>;
  wake(name: JobName): void;
  /** Prioritizes `work`: during a burst of it, this server starts only one job of each kind a second. */
  aheadOfJobs<T>(work: () => Promise<T>): Promise<T>;
  work<Name extends JobName>(name: Name, concurrency: number, handler: JobHandler<Name>): Promise<void>;
  schedule(name: JobName, cron: string): Promise<void>;
  stop(): Promise<void>;
}

/** Timeouts in this many first attempts are logged as info, since a large repository's first fetch takes that long. */
const QUIET_RETRIES = 5;

/** How long running jobs may continue during a shutdown. */
const GRACE_MS = 10_000;

/** `watchJobs` wakes the workers and detects lost jobs, so pg-boss's own polling and heartbeats are only a fallback. */
const FALLBACK_SECONDS = 600;

export const jobNames: JobName[] = [
  "delivery",
  "reply",
  "check",
  "export",
  "purge",
  "reading",
  "recheck",
  "review",
  "backfill",
  "sweep",
  "redeliver",
  "reconcile",
];

export async function startQueue(database: Database, log: Log, retry: RetryPolicy): Promise<Queue> {
  const boss = new PgBoss({
    db: { executeSql: (text, values) => database.pool.query(text, values) },
    backend: database.embedded ? "pglite" : "postgres",
    // By default, finished jobs are deleted only once a day.
    maintenanceIntervalSeconds: 600,
    // Ibid uses neither job dependencies nor the instance registry.
    flowIntervalSeconds: 3600,
    registerInstance: false,
  });
  boss.on("error", (error) => log.error({ error }, "the job queue failed"));
  // Retry, because servers that start together on an empty database race to create pg-boss's schema.
  await boss.start({ attempts: 3 });
  const options = {
    retryLimit: retry.limit,
    retryDelay: retry.firstDelaySeconds,
    retryBackoff: true,
    retryDelayMax: 3600,
    heartbeatSeconds: FALLBACK_SECONDS,
    expireInSeconds: 3600,
    deleteAfterSeconds: 3600,
  };
  const existing = new Set((await boss.getQueues()).map(({ name }) => name));
  for (const name of jobNames) {
    if (existing.has(name)) await boss.updateQueue(name, options);
    else await boss.createQueue(name, { ...options, policy: "singleton" });
  }
  if (database.embedded) await releaseInterruptedJobs(database, boss);

  const stopping = new AbortController();
  const workers = new Map<string, string[]>();
  /** The running jobs, by worker id. */
  const running = new Map<string, Claim>();
  // One is enough, since a worker that finds a job wakes the next.
  const wakeOne = (name: string) => {
    const idle = workers.get(name)?.find((id) => !running.has(id));
    if (idle) boss.notifyWorker(idle);
  };
  const burst = createBurstDetector();
  const wake = (name: string) => {
    if (!burst.isOn()) wakeOne(name);
  };
  const stopWatching = watchJobs(database, log, {
    names: () => [...workers.keys()],
    onDue: wakeOne,
    async onHeartbeatTimeout(claim) {
      if ([...running.values()].some(({ id }) => id === claim.id)) return;
      log.warn({ job: claim.name, jobId: claim.id }, "a job's heartbeat timed out, so it will be retried");
      await boss.fail(claim.name, claim);
    },
  });
  const workOptions = { pollingIntervalSeconds: FALLBACK_SECONDS, heartbeatRefreshSeconds: HEARTBEAT_SECONDS };
  return {
    wake,
    aheadOfJobs: burst.count,
    async add(tx, name, key, data, { priority = 0, startAfter = 0 } = {}) {
      await boss.send(name, data, { singletonKey: key, priority, startAfter, db: fromPrisma(tx) });
    },
    async work(name, concurrency, handler) {
      const ids: string[] = [];
      workers.set(name, ids);
      for (let index = 0; index < concurrency; index++) {
        const id: string = await boss.work<JobData[typeof name]>(name, workOptions, async ([job]) => {
          if (!job) return;
          running.set(id, job);
          wake(name);
          try {
            const last = job.retryCount >= retry.limit;
            const attempt = { jobId: job.id, count: job.retryCount + 1, last, stopping: stopping.signal };
            await withLogFields({ jobId: job.id }, () => handler(job.data, attempt));
          } catch (error) {
            const level =
              (error as Error).cause instanceof TimedOut && job.retryCount < QUIET_RETRIES ? "info" : "warn";
            log[level](
              { error, job: `${name}`, jobId: job.id, ids: job.data as object, attempt: job.retryCount + 1 },
              "a job failed",
            );
            // pg-boss stores what is thrown, and the original may quote users' text.
            throw new Error(String(describeError(error).name));
          } finally {
            running.delete(id);
            // Otherwise a worker sleeps for the polling interval after every job.
            if (!burst.isOn()) boss.notifyWorker(id);
          }
        });
        ids.push(id);
      }
    },
    schedule: (name, cron) => boss.schedule(name, cron, {}, { missed: "once" }),
    async stop() {
      stopping.abort();
      const finished = Promise.all([stopWatching(), ...[...workers.keys()].map((name) => boss.offWork(name))]);
      await Promise.race([finished, delay(GRACE_MS, undefined, { ref: false })]);
      await requeue(database, [...running.values()]).catch((error) =>
        log.warn({ error }, "unfinished jobs could not be requeued"),
      );
      // pg-boss waits for running handlers even with `graceful: false`.
      await Promise.race([boss.stop({ graceful: false }), delay(1000, undefined, { ref: false })]);
    },
  };
}

/** pg-boss would count unfinished jobs as failed, which delays them by up to an hour or uses up their last attempt. */
async function requeue({ pool }: Database, claims: Claim[]): Promise<void> {
  for (const { name, id, retryCount } of claims) {
    await pool.query(
      "UPDATE pgboss.job SET state = 'retry' WHERE name = $1 AND id = $2 AND retry_count = $3 AND state = 'active'",
      [name, id, retryCount],
    );
  }
}

/** Only one process uses the embedded database, so a job that is active at start-up was interrupted. */
async function releaseInterruptedJobs(database: Database, boss: PgBoss): Promise<void> {
  const { rows } = await database.pool.query<{ id: string; name: string }>(
    "SELECT id, name FROM pgboss.job WHERE state = 'active'",
  );
  for (const { id, name } of rows) await boss.fail(name, id);
}
