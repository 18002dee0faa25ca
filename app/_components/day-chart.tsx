import { formatDate, plural } from "../_lib/format.ts";

interface DayChartProps {
  /** Oldest first, and ending today. */
  days: { date: string; count: number }[];
  nouns: [one: string, many: string];
  color?: string;
}

/** A bar for each day. A screen reader gets the days that have a count, as a list. */
export function DayChart({ days, nouns, color = "bg-accent" }: DayChartProps) {
  const scale = Math.max(1, ...days.map(({ count }) => count));
  return (
    <div>
      <ol className="flex h-10 gap-px border-b">
        {days.map(({ date, count }) => {
          const words = `${formatDate(date)}: ${plural(count, ...nouns)}`;
          return (
            <li key={date} title={words} aria-hidden={count === 0} className="relative flex min-w-0 flex-1 items-end">
              <span className="sr-only">{words}</span>
              {count > 0 && (
                <span
                  className={`min-h-0.5 w-full rounded-t-xs ${color}`}
                  style={{ height: `${(100 * count) / scale}%` }}
                />
              )}
            </li>
          );
        })}
      </ol>
      <p aria-hidden className="mt-1 flex justify-between text-muted text-xs">
        <span>{formatDate(days[0]?.date ?? "")}</span>
        <span>Today</span>
      </p>
    </div>
  );
}
