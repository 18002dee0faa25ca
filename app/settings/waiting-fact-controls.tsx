"use client";

import { useRouter } from "next/navigation";
import { ConfirmedButton } from "../_components/confirmed-button.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { confirmMemoryAction, deleteMemoryAction } from "../_lib/actions.ts";

export function WaitingFactControls({ id, mayApprove }: { id: string; mayApprove: boolean }) {
  const { run, pending, error } = useAction();
  const router = useRouter();
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        {mayApprove ? (
          <button
            type="button"
            className="button button-primary"
            disabled={pending}
            onClick={() => run(() => confirmMemoryAction(id, {}), router.refresh)}
          >
            Approve
          </button>
        ) : (
          <span className="text-muted">This repository needs another writer to approve it.</span>
        )}
        <ConfirmedButton
          question="Delete this fact?"
          consequence="This cannot be undone."
          answer="Delete fact"
          disabled={pending}
          onConfirm={() => run(() => deleteMemoryAction(id), router.refresh)}
        >
          Delete
        </ConfirmedButton>
      </div>
      <ErrorNotice message={error} />
    </>
  );
}
