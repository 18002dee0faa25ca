import type { Queryable } from "./sql.ts";

/**
 * Autovacuum's rules, with two more: counts are lost in a crash, so a table with no vacuum on record gets one, and the
 * number of dead rows is capped so that no step grows long. Long values are in tables of their own, and so are steps.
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
 * PGlite has no autovacuum and no checkpointer, without which its log grows until it stops. Each step waits its turn for
 * the pool's one connection, so it is never inside another's transaction, and requests get theirs between two steps.
 */
export async function vacuumEmbedded(pool: Queryable, stopped?: AbortSignal): Promise<void> {
  // PGlite has no timer to publish the latest counts.
  await pool.query("SELECT pg_stat_force_next_flush()");
  const { rows } = await pool.query<{ step: string }>(dueSteps);
  for (const { step } of rows) {
    if (stopped?.aborted) return;
    await pool.query(step);
  }
}
