import { CheckCircleFillIcon, CircleIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import type { Setup } from "@/lib/operations/system/setup.ts";
import { AutoRefresh } from "../_components/auto-refresh.tsx";
import { Notice } from "../_components/notices.tsx";
import { MissedWebhook } from "./missed-webhook.tsx";
import { OperatorsForm } from "./operators-form.tsx";

function Step({ title, isDone, children }: { title: string; isDone: boolean; children: ReactNode }) {
  return (
    <li className="flex gap-3 px-4 py-3">
      {isDone ? (
        <CheckCircleFillIcon aria-label="Done" className="mt-1 shrink-0 text-(--fgColor-success)" />
      ) : (
        <CircleIcon aria-label="To do" className="mt-1 shrink-0 text-muted" />
      )}
      <div className="flex min-w-0 grow flex-col gap-2">
        <h2 className="font-semibold text-base">{title}</h2>
        {children}
      </div>
    </li>
  );
}

export function Progress(progress: Awaited<ReturnType<Setup["check"]>>) {
  const { appUrl, installUrl, settingsUrl, served, unserved, operators, hasArrived, missed } = progress;
  const { isPrivate, organization, operatorsAreSet, unknownOperators, hasOperatorSignedIn } = progress;
  const isInstalled = served.length > 0;
  const hasOperators = hasOperatorSignedIn && unknownOperators.length === 0;
  const isReady = isInstalled && hasArrived && hasOperators;
  return (
    <>
      {!isReady && <AutoRefresh everyMs={2000} />}
      <h1 className="font-semibold text-2xl">{isReady ? "Ibid is ready" : "Finish setting up Ibid"}</h1>
      <ol className="box divide-y">
        <Step title="Create the App" isDone>
          <p>
            <a className="link" href={appUrl}>
              The App
            </a>{" "}
            is created, and its keys are stored encrypted. The one-time link no longer works.
          </p>
        </Step>
        <Step title="Install it" isDone={isInstalled}>
          <p>
            {isInstalled ? `It is installed on ${served.join(", ")}.` : "Choose the repositories that Ibid may read."}
          </p>
          {unserved.length > 0 && (
            <Notice tone="attention">
              Ibid ignores its installation on {unserved.join(", ")}. To serve more accounts, list them all in{" "}
              <code>IBID_ALLOWED_ACCOUNTS</code> and start Ibid again.
            </Notice>
          )}
          <a className={`button self-start ${isInstalled ? "" : "button-primary"}`} href={installUrl}>
            {!isInstalled ? "Install on GitHub" : isPrivate ? "Change its repositories" : "Install on another account"}
          </a>
        </Step>
        <Step title="Receive a webhook" isDone={hasArrived}>
          {missed ? (
            <MissedWebhook {...missed} settingsUrl={settingsUrl} />
          ) : (
            <p role="status">
              {hasArrived ? "A signed webhook has arrived." : "Waiting. GitHub sends one when the App is installed."}
            </p>
          )}
        </Step>
        <Step title="Sign in as an operator" isDone={hasOperators}>
          {unknownOperators.length > 0 && (
            <Notice tone="attention">GitHub has no account named {unknownOperators.join(" or ")}.</Notice>
          )}
          <p>
            {hasOperatorSignedIn ? "An operator has signed in." : `Only ${operators.join(", ")} can open /admin.`}
            {operatorsAreSet && " To change the operators, set IBID_OPERATORS and start Ibid again."}
            {isPrivate &&
              ` The App was made private, so GitHub lets only ${organization ? `members of ${organization}` : "its owner"} sign in. To admit others, make it public under “Advanced” in its settings.`}
          </p>
          {!hasOperatorSignedIn && (
            <a className={`button self-start ${hasArrived ? "button-primary" : ""}`} href="/sign-in?callbackUrl=/setup">
              Sign in
            </a>
          )}
          {!operatorsAreSet && <OperatorsForm operators={operators} />}
        </Step>
      </ol>
      {isReady && (
        <>
          <p>
            Ibid is now reading your repositories. Operators ({operators.join(", ")}) find installations and failed jobs
            under /admin.
          </p>
          <a className="button button-primary self-start" href="/">
            Open Ibid
          </a>
        </>
      )}
    </>
  );
}
