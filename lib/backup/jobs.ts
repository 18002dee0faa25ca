import type { ClientBase } from "pg";
import type { Database, Tx } from "../db/database.ts";
import type { JobData, JobName, Queue } from "../db/queue.ts";
import { hasTable } from "../db/sql.ts";
import { fetchBatches } from "./cursor.ts";
import type { Job } from "./format.ts";

// pg-boss runs its own migrations in its own transactions, so its tables cannot be part of a restore. Jobs are backed
// up as the arguments of `Queue.add`, and restored into a staging table that the next server start drains.

const STAGING_TABLE = "_ibid_restored_jobs";
const BATCH = 200;

/** Each unfinished job as JSON, oldest first. A job that is running now will run again, as after a crash. */
export async function* unfinishedJobs(client: ClientBase): AsyncGenerator<string[]> {
  if (await hasTable(client, STAGING_TABLE)) {
    yield* fetchBatches(client, `SELECT job::text FROM ${STAGING_TABLE} ORDER BY position`, BATCH);
  }
  if (await hasTable(client, "pgboss.job")) {
    const query = `
      SELECT jsonb_build_object('id', id, 'name', name, 'key', coalesce(singleton_key, ''), 'data', data,
                                'priority', priority, 'startAfter', start_after)::text
      FROM pgboss.job WHERE state <= 'active' AND NOT starts_with(name, '__pgboss__') ORDER BY created_on, id`;
    yield* fetchBatches(client, query, BATCH);
  }
}

export async function discardJobs(client: ClientBase): Promise<void> {
  if (await hasTable(client, "pgboss.job")) await client.query("DELETE FROM pgboss.job");
  await client.query(`DROP TABLE IF EXISTS ${STAGING_TABLE}`);
}

/** Creates the staging table, and returns the INSERT statement that takes a JSON array of jobs. */
export async function createJobStagingTable(client: ClientBase): Promise<string> {
  await client.query(`CREATE TABLE ${STAGING_TABLE} (position serial PRIMARY KEY, job jsonb NOT NULL)`);
  return `INSERT INTO ${STAGING_TABLE} (job) SELECT jsonb_array_elements($1::jsonb)`;
}

/** A job that was due at backup time is due now, even if this machine's clock is behind. */
export function keepDue(job: Job, backedUpAt: string): Job {
  const start = Date.parse(job.startAfter);
  return start > Date.now() && start <= Date.parse(backedUpAt) ? { ...job, startAfter: new Date().toISOString() } : job;
}

/** Moves restored jobs from the staging table to the queue, each exactly once however many servers start. */
export async function resumeRestoredJobs({ db, pool }: Database, queue: Queue): Promise<void> {
  if (!(await hasTable(pool, STAGING_TABLE))) return;
  while (await db.$transaction((tx) => resumeSome(tx, queue)));
}

async function resumeSome(tx: Tx, queue: Queue): Promise<boolean> {
  const rows = await tx.$queryRawUnsafe<{ position: number; job: Job }[]>(
    `SELECT position, job FROM ${STAGING_TABLE} ORDER BY position LIMIT ${BATCH} FOR UPDATE`,
  );
  const taken = new Map<string, (typeof rows)[number]>();
  for (const row of rows) {
    const { name, key, data, priority, startAfter } = row.job;
    // Jobs added in one transaction get the same timestamp, so two with the same key would lose their order.
    if (taken.has(`${name} ${key}`)) break;
    taken.set(`${name} ${key}`, row);
    const seconds = Math.max(0, Math.ceil((Date.parse(startAfter) - Date.now()) / 1000));
    await queue.add(tx, name as JobName, key, data as JobData[JobName], { priority, startAfter: seconds });
  }
  const resumed = [...taken.values()];
  // Each job gets a new id, so nothing else would delete the FailedJob row of its earlier attempts.
  await tx.failedJob.deleteMany({ where: { id: { in: resumed.map(({ job }) => job.id) } } });
  await tx.$executeRawUnsafe(
    `DELETE FROM ${STAGING_TABLE} WHERE position = ANY($1)`,
    resumed.map(({ position }) => position),
  );
  return resumed.length > 0;
}
