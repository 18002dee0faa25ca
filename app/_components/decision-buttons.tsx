"use client";

import { confirmMemoryAction, rejectMemoryAction } from "../_lib/actions.ts";
import { ConfirmedButton } from "./confirmed-button.tsx";
import { ErrorNotice } from "./notices.tsx";
import { useAction } from "./use-action.ts";

interface DecisionButtonsProps {
  id: string;
  /** The revision that is on the page. */
  revision: string;
  /** What waits is an edit of an approved memory. */
  isEdit: boolean;
  /** False where the repository requires another writer. */
  mayApprove?: boolean;
  gitRef?: string;
}

/** Approves or rejects what waits. */
export function DecisionButtons({ id, revision, isEdit, mayApprove = true, gitRef }: DecisionButtonsProps) {
  const { run, pending, error } = useAction();
  const approve = () => run(() => confirmMemoryAction(id, { revision, ref: gitRef }));
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        {mayApprove ? (
          <button type="button" className="button button-primary" disabled={pending} onClick={approve}>
            {isEdit ? "Approve edit" : "Approve"}
          </button>
        ) : (
          <span className="text-muted">This repository needs another writer to approve it.</span>
        )}
        <ConfirmedButton
          question={isEdit ? "Reject this edit?" : "Delete this fact?"}
          consequence={isEdit ? "The approved version stays as it is." : "This cannot be undone."}
          answer={isEdit ? "Reject edit" : "Delete fact"}
          disabled={pending}
          onConfirm={() => run(() => rejectMemoryAction(id, { revision }))}
        >
          {isEdit ? "Reject" : "Delete"}
        </ConfirmedButton>
      </div>
      <ErrorNotice message={error} />
    </>
  );
}
