import { fromPrisma, PgBoss } from "pg-boss";
import { StillUnderWay } from "../base/errors.ts";
import { describeError, type Log } from "../base/log.ts";
import type { Database, Tx } from "./database.ts";
import type { CommentKind } from "./generated/enums.ts";

/** Jobs hold ids only: their rows outlive a deleted memory. */
export interface JobData {
  delivery: { deliveryId: string };
  reply: { repositoryId: string; kind: CommentKind; commentId: string };
  check: { repositoryId: string; headCommit: string; rerun: boolean };
  export: { exportId: string };
  purge: Record<string, never>;
  reading: { repositoryId: string };
  review: { repositoryId: string; pullNumber: number };
  backfill: { repositoryId: string; runId: string; priority?: number };
  sweep: { ownerId?: string };
  redeliver: Record<string, never>;
  reconcile: { installationId?: string; repositoryId?: string };
}

export type JobName = keyof JobData;

export interface Attempt {
  /** The same at each attempt. */
  jobId: string;
  /** From 1. */
  count: number;
  last: boolean;
}

export type JobHandler<Name extends JobName> = (data: JobData[Name], attempt: Attempt) => Promise<void>;

export interface RetryPolicy {
  limit: number;
  firstDelaySeconds: number;
}

/** The delay doubles up to an hour, which makes about half a day in all. */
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
  work<Name extends JobName>(name: Name, concurrency: number, handler: JobHandler<Name>): Promise<void>;
  schedule(name: JobName, cron: string): Promise<void>;
  stop(): Promise<void>;
}

/** A large repository's first fetch outlasts a few attempts. */
const QUIET_RETRIES = 5;

const jobNames: JobName[] = [
  "delivery",
  "reply",
  "check",
  "export",
  "purge",
  "reading",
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
    superviseIntervalSeconds: 5,
    monitorIntervalSeconds: 5,
  });
  boss.on("error", (error) => log.error({ error }, "the job queue failed"));
  await boss.start();
  const options = {
    retryLimit: retry.limit,
    retryDelay: retry.firstDelaySeconds,
    retryBackoff: true,
    retryDelayMax: 3600,
    // The job of a server that was killed goes to another after this long.
    heartbeatSeconds: 15,
    expireInSeconds: 3600,
    deleteAfterSeconds: 3600,
  };
  for (const name of jobNames) {
    await boss.createQueue(name, { ...options, policy: "singleton" });
    await boss.updateQueue(name, options);
  }
  if (database.embedded) await releaseInterruptedJobs(database, boss);

  const workers = new Map<JobName, string[]>();
  const wake = (name: JobName) => {
    for (const id of workers.get(name) ?? []) boss.notifyWorker(id);
  };
  return {
    wake,
    async add(tx, name, key, data, { priority = 0, startAfter = 0 } = {}) {
      await boss.send(name, data, { singletonKey: key, priority, startAfter, db: fromPrisma(tx) });
    },
    async work(name, concurrency, handler) {
      const ids: string[] = [];
      workers.set(name, ids);
      for (let index = 0; index < concurrency; index++) {
        const id = await boss.work<JobData[typeof name]>(name, { pollingIntervalSeconds: 1 }, async ([job]) => {
          if (!job) return;
          try {
            await handler(job.data, { jobId: job.id, count: job.retryCount + 1, last: job.retryCount >= retry.limit });
          } catch (error) {
            const level =
              (error as Error).cause instanceof StillUnderWay && job.retryCount < QUIET_RETRIES ? "info" : "warn";
            log[level]({ error, job: `${name}`, ids: job.data as object, attempt: job.retryCount + 1 }, "a job failed");
            // pg-boss stores what is thrown, and the original may quote users' text.
            throw new Error(String(describeError(error).name));
          } finally {
            // Without this a worker rests for the polling interval after every job.
            if (ids[index]) boss.notifyWorker(ids[index] as string);
          }
        });
        ids.push(id);
      }
    },
    schedule: (name, cron) => boss.schedule(name, cron, {}, { missed: "once" }),
    stop: () => boss.stop({ graceful: true, timeout: 10_000 }),
  };
}

/** Only one process has the embedded database, so a job that is active at start was interrupted. */
async function releaseInterruptedJobs(database: Database, boss: PgBoss): Promise<void> {
  const { rows } = await database.pool.query<{ id: string; name: string }>(
    "SELECT id, name FROM pgboss.job WHERE state = 'active'",
  );
  for (const { id, name } of rows) await boss.fail(name, id);
}
