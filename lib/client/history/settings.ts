import { join } from "node:path";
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
  return new Date(Math.max(0, Date.now() - historyDays() * 86_400_000)).toISOString();
}
