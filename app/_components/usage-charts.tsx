import type { ResultOf } from "../_lib/runtime.ts";
import { DayChart } from "./day-chart.tsx";

export type Usage = ResultOf<"getUsage">;

const charts = [
  ["deliveries", "Deliveries", ["fact given to an agent", "facts given to agents"], "bg-accent"],
  ["withheld", "Stale facts withheld", ["time", "times"], "bg-danger"],
  ["warnedPulls", "Pull requests warned", ["pull request", "pull requests"], "bg-attention"],
  ["answeredRechecks", "Re-checks answered", ["answer", "answers"], "bg-success"],
] as const;

/** What memory did on each day, for a repository or a console. */
export function UsageCharts({ days }: Pick<Usage, "days">) {
  return (
    <section aria-label={`Use in the last ${days.length} days`} className="grid grid-cols-2 gap-4 lg:grid-cols-4">
      {charts.map(([figure, title, nouns, color]) => {
        const counts = days.map((day) => ({ date: day.date, count: day[figure] }));
        const total = counts.reduce((sum, { count }) => sum + count, 0);
        return (
          <figure key={figure} aria-label={title} className="box flex min-w-0 flex-col justify-between gap-1 px-4 py-3">
            <figcaption>
              <span className="block font-semibold">{title}</span>
              <span className="text-2xl tabular-nums">{total.toLocaleString("en-US")}</span>{" "}
              <span className="text-muted text-xs">in {days.length} days</span>
            </figcaption>
            <DayChart days={counts} nouns={[...nouns]} color={color} />
          </figure>
        );
      })}
    </section>
  );
}
