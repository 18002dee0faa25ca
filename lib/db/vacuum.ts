import type { Queryable } from "./sql.ts";

/**
 * Autovacuum's thresholds, with two additions: a table with no vacuum on record gets one, since a crash loses the
 * statistics, and dead rows are capped to keep each step short. TOAST tables are vacuumed in separate steps.
 */
const dueSteps = `
  WITH tables AS (
    SELECT s.*, c.relkind, c.relfrozenxid, greatest(c.reltuples, 0) AS size, format('%I.%I', s.schemaname, s.relname) AS name
    FROM pg_stat_all_tables s JOIN pg_class c ON c.oid = s.relid
    WHERE c.relkind IN ('r', 't') AND pg_relation_size(c.oid) > 0)
  SELECT 'VACUUM (PROCESS_TOAST false) ' || name AS step FROM tables
  WHERE last_vacuum IS NULL OR n_dead_tup > least(50 + size / 5, 20000)
     OR n_ins_since_vacuum > least(1000 + size / 5, 20000) OR age(relfrozenxid) > 150000000
  UNION ALL
  SELECT 'ANALYZE ' || name FROM tables
  WHERE relkind = 'r' AND relname <> 'pg_statistic' AND n_mod_since_analyze > 50 + size / 10
  UNION ALL
  SELECT 'CHECKPOINT' FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > 16 * 1024 * 1024`;

/**
 * PGlite has no autovacuum and no checkpointer, so its write-ahead log would grow until it fails. Each step queues for
 * the pool's only connection, so it never runs inside another transaction, and requests can run between steps.
 */
export async function vacuumEmbedded(pool: Queryable, stopped?: AbortSignal): Promise<void> {
  // PGlite has no timer that flushes statistics.
  await pool.query("SELECT pg_stat_force_next_flush()");
  const { rows } = await pool.query<{ step: string }>(dueSteps);
  for (const { step } of rows) {
    if (stopped?.aborted) return;
    await pool.query(step);
  }
}
