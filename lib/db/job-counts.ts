import type { Db } from "./database.ts";

export interface JobCount {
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
