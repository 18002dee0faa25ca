import type { Log } from "../base/log.ts";
import { repeat } from "../base/repeat.ts";
import type { Database } from "./database.ts";

export const HEARTBEAT_SECONDS = 4;
/** After this, a dead server's job is retried on another. GitHub times out that server's last request sooner. */
const HEARTBEAT_TIMEOUT_SECONDS = 15;
const POLL_MS = 1000;

export interface Claim {
  id: string;
  name: string;
  retryCount: number;
}

export interface Watcher {
  names(): string[];
  onDue(name: string): void;
  onHeartbeatTimeout(claim: Claim): Promise<unknown>;
}

const dueOrLost = `
  SELECT name, NULL AS id, NULL AS "retryCount" FROM unnest($1::text[]) queue(name)
  WHERE EXISTS (SELECT FROM pgboss.job_common WHERE name = queue.name AND state < 'active' AND NOT blocked AND start_after <= now())
  UNION ALL
  SELECT name, id, retry_count FROM pgboss.job_common
  WHERE $2 AND name = ANY($1) AND state = 'active'
    AND greatest(heartbeat_on, pg_postmaster_start_time()) < now() - interval '${HEARTBEAT_TIMEOUT_SECONDS} seconds'`;

/** Polls once a second for all workers, for jobs that are due and jobs whose heartbeat has timed out. */
export function watchJobs({ pool, embedded }: Database, log: Log, watcher: Watcher): () => Promise<void> {
  let failedAt = Number.NEGATIVE_INFINITY;
  let isFailing = false;

  async function poll(): Promise<void> {
    // No heartbeat can be written during a database outage, so the timeout counts from the end of the outage.
    const checksHeartbeats = performance.now() - failedAt > HEARTBEAT_TIMEOUT_SECONDS * 1000;
    const name = embedded ? "due or lost jobs" : undefined;
    const query = { name, text: dueOrLost, values: [watcher.names(), checksHeartbeats] };
    for (const row of (await pool.query<Claim | { id: null; name: string }>(query)).rows) {
      if (row.id === null) watcher.onDue(row.name);
      else await watcher.onHeartbeatTimeout(row);
    }
  }

  return repeat(POLL_MS, async () => {
    try {
      await poll();
      if (isFailing) log.info("the job queue can be read again");
      isFailing = false;
    } catch (error) {
      if (!isFailing) log.error({ error }, "the job queue cannot be read");
      isFailing = true;
      failedAt = performance.now();
    }
  });
}
