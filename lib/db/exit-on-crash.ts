import type { PGlite } from "@electric-sql/pglite";

/** How PGlite leaves its main loop after an ordinary error, such as a constraint's. */
const ORDINARY_ERROR = 100;

/**
 * PostgreSQL aborts when it cannot write its log, as on a full disk, and counts on being started again. PGlite swallows
 * the abort and goes on with broken memory, until it hangs. This ends its thread instead, before any answer is sent.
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
