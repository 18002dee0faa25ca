import { Suspense } from "react";
import { ErrorNotice, Notice } from "../../_components/notices.tsx";
import { attempt } from "../../_lib/attempt.ts";
import { operations, type ResultOf } from "../../_lib/runtime.ts";
import type { Visit } from "../../_shared-settings/console-page.tsx";
import { Section } from "../../_shared-settings/settings-shell.tsx";

type App = ResultOf<"getApp">;

/** It is streamed, so that a slow or failing GitHub holds up nothing else on the page. */
export function GitHubApp({ actor }: Pick<Visit, "actor">) {
  return (
    <Section title="GitHub App">
      <Suspense fallback={<p className="text-muted">Asking GitHub…</p>}>
        <Comparison actor={actor} />
      </Suspense>
    </Section>
  );
}

async function Comparison({ actor }: Pick<Visit, "actor">) {
  const { value: app, problem } = await attempt(operations().getApp(actor));
  if (problem) return <ErrorNotice message={`The App's permissions could not be read. ${problem.message}`} />;
  const { owner, settingsUrl, allowedAccounts, missingPermissions, missingEvents, pendingInstallations } = app;
  const settings = (
    <a className="link" href={settingsUrl}>
      the App's settings
    </a>
  );
  return (
    <>
      {missingPermissions.length + missingEvents.length > 0 ? (
        <Notice tone="attention">
          <p>Add these under “Permissions & events” in {settings}. Each account must then accept new permissions.</p>
          <Missing permissions={missingPermissions} events={missingEvents} />
        </Notice>
      ) : (
        <p>Every permission and event that Ibid needs is in {settings}.</p>
      )}
      {pendingInstallations.map(({ account, url, missingPermissions: permissions }) => (
        <Notice key={account} tone="attention">
          <p>
            An owner of {account} has yet to accept these in{" "}
            <a className="link" href={url}>
              its installation
            </a>
            .
          </p>
          <Missing permissions={permissions} events={[]} />
        </Notice>
      ))}
      <p className="text-muted">
        {allowedAccounts
          ? `Ibid serves ${allowedAccounts.join(", ") || "no account"}.`
          : "Ibid serves every account that installs the App, so set IBID_ALLOWED_ACCOUNTS if the App is public."}{" "}
        If the App is not public, GitHub lets only {owner.type !== "user" && "members of "}
        {owner.name} sign in.
      </p>
    </>
  );
}

function Missing({ permissions, events }: { permissions: App["missingPermissions"]; events: App["missingEvents"] }) {
  const rows = [
    ...permissions.map(({ name, access, without }) => ({ name, kind: `${access} permission`, without })),
    ...events.map((event) => ({ ...event, kind: "event" })),
  ];
  return (
    <ul className="mt-2 list-disc pl-5">
      {rows.map(({ name, kind, without }) => (
        <li key={name}>
          <code>{name}</code> ({kind}). Without it: {without}
        </li>
      ))}
    </ul>
  );
}
