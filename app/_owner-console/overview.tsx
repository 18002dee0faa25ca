import { Link } from "@/app/_components/link.tsx";
import { EmptyState } from "../_components/notices.tsx";
import { UsageCharts } from "../_components/usage-charts.tsx";
import { totalOf } from "../_components/verdict.tsx";
import { plural } from "../_lib/format.ts";
import { operations, type ResultOf } from "../_lib/runtime.ts";
import type { EntityVisit } from "../_shared-settings/console-page.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";
import { Chart, RepositoryChart, VerdictChart, WeekChart } from "./charts.tsx";
import { OrganizationList } from "./organization-list.tsx";
import { Unconnected } from "./unconnected.tsx";

type Summary = ResultOf<"summarizeEntity">;

export async function overview({ actor, entity, organizations, path }: EntityVisit) {
  const summary = await operations().summarizeEntity(actor, entity);
  const usage = await operations().getUsage(actor, entity);
  return (
    <>
      <Section title="Overview" description={`What agents remember in this ${entity.type}.`}>
        <Figures {...summary} />
        <UsageCharts days={usage.days} />
        {summary.repositories > 0 && <Unconnected {...usage} entity={entity} />}
        {totalOf(summary.countByVerdict) > 0 ? (
          <Charts {...summary} entity={entity} />
        ) : (
          <EmptyState title="No active facts">
            <p className="text-muted">Charts appear once agents or pull requests have stored some.</p>
            <Link className="button" href={`${path}/policy`}>
              See where facts are allowed
            </Link>
          </EmptyState>
        )}
      </Section>
      {entity.type === "enterprise" && <OrganizationList actor={actor} logins={organizations} />}
    </>
  );
}

function Figures({ countByVerdict, repositories, repositoriesWithFacts, suggested, preferences }: Summary) {
  const allRepositories = plural(repositories, "repository", "repositories");
  const figures = [
    ["Active facts", totalOf(countByVerdict), `in ${repositoriesWithFacts} of ${allRepositories}`],
    ["Stale facts", countByVerdict.stale ?? 0, "withheld from agents"],
    ["Suggested facts", suggested, "waiting for approval"],
    ["Preferences", preferences.count, `of ${plural(preferences.people, "person", "people")}`],
  ] as const;
  return (
    <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
      {figures.map(([name, count, detail]) => (
        <div key={name} className="box px-4 py-3">
          <dt className="font-semibold">{name}</dt>
          <dd className="text-2xl tabular-nums">{count.toLocaleString("en-US")}</dd>
          <dd className="text-muted text-xs">{detail}</dd>
        </div>
      ))}
    </dl>
  );
}

function Charts({ entity, ...summary }: Summary & Pick<EntityVisit, "entity">) {
  const { countByVerdict, largestRepositories, createdByWeek, expiringByWeek, expiringSoon } = summary;
  const later = expiringByWeek.reduce((rest, { count }) => rest - count, totalOf(countByVerdict));
  const isCut = summary.repositoriesWithFacts > largestRepositories.length;
  return (
    <div className="grid gap-4 lg:grid-cols-2">
      <Chart title="Facts by verdict" note="Active facts, as checked on each default branch.">
        <VerdictChart counts={countByVerdict} />
      </Chart>
      <Chart
        title="Facts by repository"
        note={`${isCut ? `The ${largestRepositories.length} with the most, coloured` : "Coloured"} by verdict.`}
      >
        <RepositoryChart entity={entity} of="facts" repositories={largestRepositories} />
      </Chart>
      <Chart title="Facts created, by week" note="Of those that are still active.">
        <WeekChart weeks={createdByWeek} ends={[`${createdByWeek.length} weeks ago`, "Today"]} color="bg-accent" />
      </Chart>
      <Chart
        title="Facts expiring, by week"
        note={`Unless an upvote renews them.${later > 0 ? ` Not shown: ${plural(later, "fact")} expiring later.` : ""}`}
      >
        <WeekChart weeks={expiringByWeek} ends={["Today", `In ${expiringByWeek.length} weeks`]} color="bg-attention" />
      </Chart>
      <div className="grid lg:col-span-2">
        <Chart
          title={`Expiring within ${expiringSoon.days} days`}
          note={
            expiringSoon.count > 0
              ? `${plural(expiringSoon.count, "fact")}. Confirm those that still hold, to keep them.`
              : "No fact expires that soon."
          }
        >
          {expiringSoon.count > 0 && (
            <RepositoryChart entity={entity} of="expiringSoon" repositories={expiringSoon.repositories} />
          )}
        </Chart>
      </div>
    </div>
  );
}
