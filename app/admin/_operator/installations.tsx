import { Suspense } from "react";
import { EmptyState, ErrorNotice, Label, Notice } from "../../_components/notices.tsx";
import { Pager } from "../../_components/pager.tsx";
import { attempt } from "../../_lib/attempt.ts";
import { formatTime, plural } from "../../_lib/format.ts";
import { readQuery } from "../../_lib/links.ts";
import { operations, type ResultOf } from "../../_lib/runtime.ts";
import type { Visit } from "../../_shared-settings/console-page.tsx";
import { Section } from "../../_shared-settings/settings-shell.tsx";
import { CatchUpButton } from "./catch-up-button.tsx";

type Installations = ResultOf<"listInstallations">;

const whyNotServed = {
  not_allowed:
    "It is not among the accounts that this server allows. To serve it, list it with all the others in IBID_ALLOWED_ACCOUNTS.",
  suspended: "The App is suspended there, on GitHub.",
  on_enterprise: "An enterprise has no repositories. Install the App on its organizations.",
};

export async function installations(visit: Visit) {
  const catchUp = await operations().getCatchUp(visit.actor);
  return (
    <>
      <Section
        title="Catching up"
        description="Every five minutes Ibid asks GitHub for webhooks that never arrived, and every hour it compares installations, repositories and default branches."
      >
        <Notice tone={catchUp.missedDeliveries > 0 ? "attention" : "neutral"}>
          <p>
            {catchUp.startedAt
              ? `The last comparison began ${formatTime(catchUp.startedAt)}.`
              : "Nothing has been compared yet."}
          </p>
          <p>
            {catchUp.missedDeliveries > 0
              ? `Ibid is waiting for ${plural(catchUp.missedDeliveries, "missed webhook")}.`
              : "No webhook had been missed at the last look."}
          </p>
        </Notice>
        <CatchUpButton running={catchUp.running} />
      </Section>
      <Section title="Installations" description="Where the App is installed, as GitHub says now.">
        <Suspense fallback={<p className="text-muted">Asking GitHub…</p>}>
          <InstallationList {...visit} />
        </Suspense>
      </Section>
    </>
  );
}

/** It is streamed, so that a slow or failing GitHub holds up nothing else on the page. */
async function InstallationList({ actor, path, searchParams }: Visit) {
  const query = await readQuery(searchParams, "cursor");
  const { value, problem } = await attempt(operations().listInstallations(actor, query));
  if (problem) return <ErrorNotice message={`The installations could not be listed. ${problem.message}`} />;
  const { items, nextCursor } = value;
  return (
    <>
      {items.length === 0 ? (
        <EmptyState title="The App is installed nowhere" level={3}>
          <p className="text-muted">Install it on an organization, from the App's page on GitHub.</p>
        </EmptyState>
      ) : (
        <ul className="box divide-y">
          {items.map((item) => (
            <Installation key={item.id} {...item} />
          ))}
        </ul>
      )}
      <Pager label="Pages of installations" path={path} query={query} nextCursor={nextCursor} />
    </>
  );
}

function Installation(installation: Installations["items"][number]) {
  const { account, state, repositories, caughtUpAt, requests, limitedUntil, refusal } = installation;
  const count = plural(repositories, "repository", "repositories");
  const facts = [
    count,
    caughtUpAt ? `caught up ${formatTime(caughtUpAt)}` : "not compared yet",
    requests && `${requests.used.toLocaleString("en")} of ${plural(requests.limit, "request")} used this hour`,
  ];
  const label = refusal ? "Refused by GitHub" : limitedUntil ? "Rate-limited" : "Served";
  return (
    <li className="flex flex-col gap-1 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="wrap-anywhere font-semibold">{account}</h3>
        <Label>{state === "served" ? label : "Not served"}</Label>
      </div>
      <p className="text-muted text-xs">
        {state === "served" ? facts.filter(Boolean).join(" · ") : whyNotServed[state]}
      </p>
      {(refusal || limitedUntil) && (
        <Notice tone="attention">
          <p className="wrap-anywhere">
            {limitedUntil
              ? `GitHub's rate limit is reached until ${formatTime(limitedUntil)}.`
              : `GitHub says: ${refusal}`}
          </p>
          <p>
            Facts of its {count} are unavailable. Its last known members stand, and other accounts are not affected.
          </p>
        </Notice>
      )}
    </li>
  );
}
