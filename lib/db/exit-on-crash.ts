import type { PGlite } from "@electric-sql/pglite";

/** The exit status with which PGlite leaves its main loop after an ordinary SQL error. */
const ORDINARY_ERROR = 100;

/**
 * PostgreSQL aborts when it cannot write its log, as on a full disk, and expects a restart. PGlite swallows the abort
 * and continues with corrupt memory until it hangs. This exits the thread instead, before any response is sent.
 */
export function exitOnCrash(db: PGlite): void {
  const postgres = db.Module;
  for (const name of ["_PostgresMainLoopOnce", "_PostgresMainLongJmp"] as const) {
    const step = postgres[name];
    postgres[name] = () => {
      try {
        step();
      } catch (error) {
        if ((error as { status?: number }).status !== ORDINARY_ERROR) process.exit(1);
        throw error;
      }
    };
  }
}
