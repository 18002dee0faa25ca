import { DAY_MS } from "../../base/clock.ts";

const daysIn: Record<string, number> = { day: 1, week: 7, month: 30 };

export const periodWords =
  /\b(?:(today)|(yesterday)|(recently|lately)|(this|last|past) (?:(\d{1,4}) )?(day|week|month)s?)\b/i;

/** Returns ISO times. Days start at local midnight. "Last week" may mean the previous week, so it covers two. */
export function periodOf(words: string, days: number | undefined): { since: string; until: string } {
  const [, today, yesterday, recently, which, count, unit] = periodWords.exec(words.toLowerCase()) ?? [];
  const now = Date.now();
  const midnight = new Date().setHours(0, 0, 0, 0);
  const between = (since: number, until = now + DAY_MS) => ({
    since: new Date(Math.max(0, since)).toISOString(),
    until: new Date(until).toISOString(),
  });
  if (days) return between(now - days * DAY_MS);
  if (today) return between(midnight);
  if (yesterday) return between(midnight - DAY_MS, midnight);
  if (recently) return between(now - 7 * DAY_MS);
  return between(unit ? now - Number(count ?? (which === "last" ? 2 : 1)) * (daysIn[unit] ?? 1) * DAY_MS : 0);
}
