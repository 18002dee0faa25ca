import { type ReactNode, useId } from "react";
import { Link } from "@/app/_components/link.tsx";
import { type Verdict, verdicts } from "@/lib/domain/citation.ts";
import type { RepositoryFigures } from "@/lib/operations/admin/summarize-entity.ts";
import { totalOf, VerdictBar, type VerdictCounts, VerdictIcon } from "../_components/verdict.tsx";
import { capitalize, formatDate, plural } from "../_lib/format.ts";
import { repositoryPath } from "../_lib/links.ts";
import { type InConsole, repositoryLink } from "./repository-link.ts";

// Each chart is a list with its figures as text, which is what a screen reader gets.

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

export function Chart({ title, note, children }: { title: string; note: string; children: ReactNode }) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="box flex min-w-0 flex-col gap-3 p-4">
      <div>
        <h3 id={id} className="font-semibold">
          {title}
        </h3>
        <p className="text-muted text-xs">{note}</p>
      </div>
      {children}
    </section>
  );
}

function BarRow({ label, count, children }: { label: ReactNode; count: number; children: ReactNode }) {
  return (
    <li className="col-span-3 grid grid-cols-subgrid items-center">
      {label}
      <span>{children}</span>
      <span className="text-right tabular-nums">{count.toLocaleString("en-US")}</span>
    </li>
  );
}

const barList = "grid grid-cols-[fit-content(50%)_1fr_auto] gap-x-3 gap-y-2";

export function VerdictChart({ counts }: { counts: VerdictCounts }) {
  const scale = Math.max(...Object.values(counts));
  const label = (verdict: Verdict) => (
    <span className="flex items-center gap-2">
      <VerdictIcon verdict={verdict} />
      {capitalize(verdict)}
    </span>
  );
  return (
    <ul className={barList}>
      {verdicts.map((verdict) => (
        <BarRow key={verdict} label={label(verdict)} count={counts[verdict] ?? 0}>
          <span aria-hidden>
            {counts[verdict] ? <VerdictBar counts={{ [verdict]: counts[verdict] }} scale={scale} /> : null}
          </span>
        </BarRow>
      ))}
    </ul>
  );
}

export function RepositoryChart({
  repositories,
  of,
  entity,
}: InConsole & {
  repositories: RepositoryFigures[];
  of: "facts" | "expiringSoon";
}) {
  const scale = Math.max(...repositories.map((each) => (of === "facts" ? totalOf(each.countByVerdict) : each[of])));
  const label = ({ owner, name }: RepositoryFigures) => (
    <Link href={repositoryLink(entity, { owner, name })} title={`${owner}/${name}`} className="link truncate">
      {owner}/{name}
    </Link>
  );
  return (
    <ul className={barList}>
      {repositories.map((each) => (
        <BarRow key={repositoryPath(each)} label={label(each)} count={each[of]}>
          {of === "facts" ? (
            <VerdictBar counts={each.countByVerdict} scale={scale} />
          ) : (
            <span
              className="block h-2 min-w-2 rounded-full bg-attention"
              style={{ width: `${(100 * each[of]) / scale}%` }}
            />
          )}
        </BarRow>
      ))}
    </ul>
  );
}

interface WeekChartProps {
  weeks: { start: string; count: number }[];
  /** The labels of the axis's two ends. */
  ends: [string, string];
  color: "bg-accent" | "bg-attention";
}

export function WeekChart({ weeks, ends, color }: WeekChartProps) {
  const scale = Math.max(1, ...weeks.map(({ count }) => count));
  return (
    <div>
      <ol className="flex h-32 gap-1 border-b pt-5">
        {weeks.map(({ start, count }) => {
          const words = `Week of ${formatDate(start)}: ${plural(count, "fact")}`;
          return (
            <li key={start} title={words} className="relative flex min-w-0 flex-1 items-end">
              <span className="sr-only">{words}</span>
              {count > 0 && (
                <span
                  aria-hidden
                  className={`relative flex min-h-0.5 w-full justify-center rounded-t-sm ${color}`}
                  style={{ height: `${(100 * count) / scale}%` }}
                >
                  <span className="absolute bottom-full text-[11px] tabular-nums">{compact.format(count)}</span>
                </span>
              )}
            </li>
          );
        })}
      </ol>
      <p aria-hidden className="mt-1 flex justify-between text-muted text-xs">
        <span>{ends[0]}</span>
        <span>{ends[1]}</span>
      </p>
    </div>
  );
}
