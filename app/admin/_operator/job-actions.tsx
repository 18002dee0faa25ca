"use client";

import { ConfirmedButton } from "../../_components/confirmed-button.tsx";
import { ErrorNotice } from "../../_components/notices.tsx";
import { useAction } from "../../_components/use-action.ts";
import { dismissJobAction, retryJobAction } from "../../_lib/actions.ts";

export function JobActions({ id, title }: { id: string; title: string }) {
  const { run, pending, error } = useAction();
  const act = (action: typeof retryJobAction) => run(() => action(id));
  return (
    <>
      <fieldset aria-label={title} className="flex gap-2">
        <button type="button" className="button" disabled={pending} onClick={() => act(retryJobAction)}>
          Retry
        </button>
        <ConfirmedButton
          disabled={pending}
          question="Dismiss this job?"
          consequence="It leaves the list, and can no longer be retried from here."
          answer="Dismiss job"
          onConfirm={() => act(dismissJobAction)}
        >
          Dismiss
        </ConfirmedButton>
      </fieldset>
      {error && (
        <div className="basis-full">
          <ErrorNotice message={error} />
        </div>
      )}
    </>
  );
}
