import type { Tx } from "./database.ts";
import type { JobName } from "./queue.ts";

// What pg-boss has no method for, or none that joins a transaction.

export interface QueuedJob {
  key: string;
  priority: number;
  data: object;
}

export async function findJob(db: Tx, name: JobName, id: string): Promise<QueuedJob | undefined> {
  const [job] = await db.$queryRaw<QueuedJob[]>`
    SELECT coalesce(singleton_key, '') AS key, priority, data FROM pgboss.job WHERE name = ${name} AND id = ${id}::uuid`;
  return job;
}

/** A job that has begun does the work of all that wait to do the same. */
export async function dropEqualJobs(db: Tx, name: JobName, id: string): Promise<void> {
  await db.$executeRaw`
    WITH dropped AS (
      DELETE FROM pgboss.job WHERE name = ${name} AND state < 'active' AND id <> ${id}::uuid
        AND data = (SELECT data FROM pgboss.job WHERE name = ${name} AND id = ${id}::uuid)
      RETURNING id)
    DELETE FROM "FailedJob" WHERE id IN (SELECT id::text FROM dropped)`;
}

/** Ends its wait for the next attempt. False if the job has ended. */
export async function hastenJob(db: Tx, name: JobName, id: string): Promise<boolean> {
  const count = await db.$executeRaw`
    UPDATE pgboss.job SET start_after = least(start_after, now())
    WHERE name = ${name} AND id = ${id}::uuid AND state <= 'active'`;
  return count > 0;
}

/** Whether installations are being compared, leaving out jobs that have failed or were put off. */
export async function isReconciling(db: Tx): Promise<boolean> {
  const jobs = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM pgboss.job WHERE name = 'reconcile' AND state IN ('created', 'active')
      AND start_after <= now() AND data->>'repositoryId' IS NULL LIMIT 1`;
  return jobs.length > 0;
}

/**
 * Moves the jobs that pg-boss has given up to FailedJob, and returns those that were not marked so there: their last
 * attempt never ended.
 */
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

/** A delivery that was asked for again, and has come, has a new job. */
export async function dropRedeliveredJobs(db: Tx): Promise<void> {
  await db.$executeRaw`
    DELETE FROM "FailedJob" job USING "Delivery" delivery
    WHERE job.name = 'delivery' AND job."givenUp" AND delivery.id = job.data->>'deliveryId'
      AND (delivery.state <> 'failed' OR delivery."receivedAt" >= job."retriedAt")`;
}
