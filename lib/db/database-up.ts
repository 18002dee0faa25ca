import { setTimeout as delay } from "node:timers/promises";
import type { Db } from "./database.ts";

const TIMEOUT_MS = 3000;

/** The health check. A database that hangs counts as down after a timeout that is shorter than the caller's. */
export function isDatabaseUp(db: Db): Promise<boolean> {
  return Promise.race([db.$queryRaw`SELECT 1`.then(Boolean, () => false), delay(TIMEOUT_MS, false, { ref: false })]);
}
