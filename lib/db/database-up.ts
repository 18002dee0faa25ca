import { withTimeout } from "../base/timeout.ts";
import type { Db } from "./database.ts";

const TIMEOUT_MS = 3000;

/** The health check. A database that hangs counts as down after a timeout that is shorter than the caller's. */
export function isDatabaseUp(db: Db): Promise<boolean> {
  return withTimeout(db.$queryRaw`SELECT 1`, TIMEOUT_MS).then(Boolean, () => false);
}
