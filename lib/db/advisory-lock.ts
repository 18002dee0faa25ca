import type { Tx } from "./database.ts";

/** Holds a lock on this name until the transaction ends. It is for changes that have no single row to lock. */
export async function takeAdvisoryLock(tx: Tx, name: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${name}))`;
}
