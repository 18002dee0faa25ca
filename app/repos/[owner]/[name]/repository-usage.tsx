import { Link } from "@/app/_components/link.tsx";
import { Notice } from "@/app/_components/notices.tsx";
import { type Usage, UsageCharts } from "@/app/_components/usage-charts.tsx";

export function RepositoryUsage({ usage: { days, unconnected } }: { usage: Usage }) {
  const hasFigures = days.some((day) => day.recalls + day.warnedPulls + day.answeredRechecks > 0);
  return (
    <>
      {unconnected.count > 0 && (
        <Notice tone="neutral">
          No agent is connected: none has asked for this repository's facts in the last {days.length} days.{" "}
          <Link className="link" href="/">
            Connect your agent
          </Link>
        </Notice>
      )}
      {hasFigures && <UsageCharts days={days} />}
    </>
  );
}
