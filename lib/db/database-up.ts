import { setTimeout as delay } from "node:timers/promises";
import type { Db } from "./database.ts";

const TIMEOUT_MS = 3000;

/** A database that hangs counts as down, before whoever asks has given up. */
export function isDatabaseUp(db: Db): Promise<boolean> {
  return Promise.race([db.$queryRaw`SELECT 1`.then(Boolean, () => false), delay(TIMEOUT_MS, false, { ref: false })]);
}
