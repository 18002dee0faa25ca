import { AutoRefresh } from "@/app/_components/auto-refresh.tsx";
import { Notice } from "@/app/_components/notices.tsx";
import { formatTime, plural } from "@/app/_lib/format.ts";
import type { RepositoryHeading } from "@/lib/operations/facts/describe-repository.ts";

/** Renders nothing unless Ibid is still reading the repository's files or past reviews. */
export function LearningProgress({ allowed, reading, backfill }: RepositoryHeading["learning"]) {
  const { state, done, total, suggested, resumesAt } = backfill;
  const isBackfilling = allowed && (state === "running" || state === "paused");
  if (!reading && !isBackfilling) return null;
  return (
    <Notice tone="neutral" role="status">
      <AutoRefresh everyMs={resumesAt && !reading ? 15_000 : 2500} />
      {reading && <p>Reading the repository's instruction files, commands and history…</p>}
      {isBackfilling && (
        <div className="flex flex-wrap items-center justify-between gap-x-4">
          <p>
            {total === null
              ? "Looking for recent merged pull requests."
              : `Reading past reviews: ${done} of ${plural(total, "merged pull request")}, ${plural(suggested, "suggestion")} so far.`}
            {resumesAt && ` Waiting for GitHub's rate limit until ${formatTime(resumesAt)}.`}
          </p>
          <progress aria-label="Past reviews read" max={total || 1} value={total === null ? undefined : done} />
        </div>
      )}
    </Notice>
  );
}
