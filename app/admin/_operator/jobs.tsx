import { AutoRefresh } from "../../_components/auto-refresh.tsx";
import { EmptyState, Label } from "../../_components/notices.tsx";
import { Pager } from "../../_components/pager.tsx";
import { formatTime, plural } from "../../_lib/format.ts";
import { readQuery } from "../../_lib/links.ts";
import { operations, type ResultOf } from "../../_lib/runtime.ts";
import type { Visit } from "../../_shared-settings/console-page.tsx";
import { Section } from "../../_shared-settings/settings-shell.tsx";
import { JobActions } from "./job-actions.tsx";

type FailedJob = ResultOf<"listFailedJobs">["items"][number];

const DESCRIPTION =
  "A job shows here from its third failure, and is given up after about half a day. Retrying a webhook that was given up asks GitHub to deliver it again, which works for three days.";

const REFRESH_MS = 3000;

const kindNames: Record<string, string> = {
  webhook: "Receiving a webhook",
  delivery: "Handling a webhook",
  reply: "Replying to a command",
  check: "Checking a pull request",
  export: "Exporting",
  purge: "Purging what has expired",
  reading: "Learning from files",
  review: "Learning from a review",
  backfill: "Learning from past reviews",
  sweep: "Looking for unread repositories",
  redeliver: "Looking for missed webhooks",
  reconcile: "Comparing with GitHub",
};

export async function jobs({ actor, path, searchParams }: Visit) {
  const query = await readQuery(searchParams, "cursor");
  const { items, nextCursor } = await operations().listFailedJobs(actor, query);
  return (
    <Section title="Failing jobs" description={DESCRIPTION}>
      {items.some(({ givenUp, retriedAt }) => !givenUp || retriedAt) && <AutoRefresh everyMs={REFRESH_MS} />}
      {items.length === 0 ? (
        <div className="box">
          <EmptyState title="No job keeps failing" level={3}>
            <p className="text-muted">There is nothing to do here.</p>
          </EmptyState>
        </div>
      ) : (
        <ul className="box divide-y">
          {items.map((job) => (
            <Job key={job.id} {...job} />
          ))}
        </ul>
      )}
      <Pager label="Pages of failing jobs" path={path} query={query} nextCursor={nextCursor} />
    </Section>
  );
}

function Job({ id, kind, about, event, deliveryId, attempts, cause, givenUp, failedAt, retriedAt }: FailedJob) {
  const title = `${kindNames[kind] ?? kind}${about ? ` for ${about}` : ""}`;
  const history = [
    ...(kind === "webhook"
      ? [`Sent ${formatTime(failedAt)}`, `asked for ${plural(attempts, "time")}`]
      : [plural(attempts, "attempt"), `last failed ${formatTime(failedAt)}`]),
    retriedAt && `retried ${formatTime(retriedAt)}`,
  ];
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-2 px-4 py-3">
      <div className="wrap-anywhere flex min-w-0 grow basis-64 flex-col gap-1">
        <div className="flex flex-wrap items-center gap-2">
          <h3 className="font-semibold">{title}</h3>
          <Label>{givenUp ? "Given up" : "Still trying"}</Label>
        </div>
        <p>{cause}</p>
        <p className="text-muted text-xs">{history.filter(Boolean).join(" · ")}</p>
        <p className="font-mono text-muted text-xs">{[event, deliveryId ?? `job ${id}`].filter(Boolean).join(" · ")}</p>
      </div>
      <JobActions id={id} title={title} />
    </li>
  );
}
