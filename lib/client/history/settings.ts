import { join } from "node:path";
import { DAY_MS } from "../../base/clock.ts";
import { homeFolder, readSettings } from "../settings.ts";

export const DEFAULT_DAYS = 90;

export function historyFile(): string {
  return join(homeFolder(), "history.db");
}

export function historyDays(): number {
  const { historyDays: days } = readSettings();
  return typeof days === "number" && days >= 1 ? days : DEFAULT_DAYS;
}

/** The retention cutoff: anything older has expired. */
export function oldestKept(): string {
  return new Date(Math.max(0, Date.now() - historyDays() * DAY_MS)).toISOString();
}
