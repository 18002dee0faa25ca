import type { Db, Tx } from "./database.ts";
import type { JobName } from "./queue.ts";

// Job queries for which pg-boss has no method, or none that can join a transaction.

export async function findJob(db: Tx, name: JobName, id: string) {
  const [job] = await db.$queryRaw<{ key: string; priority: number; data: object }[]>`
    SELECT coalesce(singleton_key, '') AS key, priority, data FROM pgboss.job WHERE name = ${name} AND id = ${id}::uuid`;
  return job;
}

/** Deletes the waiting jobs with the same data as this running one, which does their work too. */
export async function dropEqualJobs(db: Tx, name: JobName, id: string): Promise<void> {
  await db.$executeRaw`
    WITH dropped AS (
      DELETE FROM pgboss.job WHERE name = ${name} AND state < 'active' AND id <> ${id}::uuid
        AND data = (SELECT data FROM pgboss.job WHERE name = ${name} AND id = ${id}::uuid)
      RETURNING id)
    DELETE FROM "FailedJob" WHERE id IN (SELECT id::text FROM dropped)`;
}

/** Makes a job due now, skipping its retry delay. False if the job has ended. */
export async function retryJobNow(db: Tx, name: JobName, id: string): Promise<boolean> {
  const count = await db.$executeRaw`
    UPDATE pgboss.job SET start_after = least(start_after, now())
    WHERE name = ${name} AND id = ${id}::uuid AND state <= 'active'`;
  return count > 0;
}

/** Whether installations are being reconciled. Jobs that have failed or are delayed do not count. */
export async function isReconciling(db: Tx): Promise<boolean> {
  const jobs = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM pgboss.job WHERE name = 'reconcile' AND state IN ('created', 'active')
      AND start_after <= now() AND data->>'repositoryId' IS NULL LIMIT 1`;
  return jobs.length > 0;
}

/** Moves pg-boss's failed jobs to FailedJob. Returns those not yet given up there, whose last attempt never finished. */
export function collectAbandonedJobs(db: Tx, cause: string, now: Date) {
  return db.$queryRaw<{ name: JobName; data: { deliveryId?: string } }[]>`
    WITH ended AS (
      DELETE FROM pgboss.job WHERE state = 'failed' AND left(name, 2) <> '__'
      RETURNING id, name, singleton_key, data, retry_count)
    INSERT INTO "FailedJob" (id, name, key, data, attempts, cause, "givenUp", "failedAt")
    SELECT id::text, name, coalesce(singleton_key, ''), coalesce(data, '{}'), retry_count + 1, ${cause}, true, ${now}
    FROM ended
    ON CONFLICT (id) DO UPDATE
      SET attempts = excluded.attempts, cause = excluded.cause, "givenUp" = true, "failedAt" = excluded."failedAt"
      WHERE NOT "FailedJob"."givenUp"
    RETURNING name, data`;
}

/** Deletes the FailedJob rows of deliveries that GitHub has since redelivered, which have a new job. */
export async function dropRedeliveredJobs(db: Tx): Promise<void> {
  await db.$executeRaw`
    DELETE FROM "FailedJob" job USING "Delivery" delivery
    WHERE job.name = 'delivery' AND job."givenUp" AND delivery.id = job.data->>'deliveryId'
      AND (delivery.state <> 'failed' OR delivery."receivedAt" >= job."retriedAt")`;
}

interface JobCount {
  name: string;
  state: "waiting" | "retrying" | "running";
  count: number;
  /** How long the oldest job has been due. */
  overdueSeconds: number;
}

export function countJobs(db: Db): Promise<JobCount[]> {
  return db.$queryRaw`
    SELECT name, CASE state WHEN 'created' THEN 'waiting' WHEN 'retry' THEN 'retrying' ELSE 'running' END AS state,
      count(*)::int AS count, greatest(0, extract(epoch FROM now() - min(start_after)))::float8 AS "overdueSeconds"
    FROM pgboss.job WHERE state <= 'active' AND name !~ '^__' GROUP BY name, job.state`;
}
