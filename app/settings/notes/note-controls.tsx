"use client";

import { ConfirmedButton } from "../../_components/confirmed-button.tsx";
import { ErrorNotice } from "../../_components/notices.tsx";
import { useAction } from "../../_components/use-action.ts";
import { approveNoteAction, deleteAllNotesAction, deleteNoteAction, rejectNoteEditAction } from "../../_lib/actions.ts";

interface NoteControlsProps {
  id: string;
  title: string;
  /** The revision on the page, if it waits for approval. */
  toApprove: string | undefined;
  /** What waits is an edit of an approved note. */
  isEdit: boolean;
}

export function NoteControls({ id, title, toApprove, isEdit }: NoteControlsProps) {
  const { run, pending, error } = useAction();
  const approve = () => run(() => approveNoteAction(id, { revision: toApprove }));
  return (
    <div className="flex flex-wrap gap-2">
      {toApprove && (
        <button type="button" className="button button-primary" disabled={pending} onClick={approve}>
          Approve<span className="sr-only"> {title}</span>
        </button>
      )}
      {isEdit && (
        <ConfirmedButton
          disabled={pending}
          question="Reject this edit?"
          consequence="The note goes back to its approved version."
          answer="Reject edit"
          onConfirm={() => run(() => rejectNoteEditAction(id, { revision: toApprove }))}
        >
          Reject<span className="sr-only"> {title}</span>
        </ConfirmedButton>
      )}
      <ConfirmedButton
        disabled={pending}
        question="Delete this note?"
        consequence={`${title} goes for good.`}
        answer="Delete note"
        onConfirm={() => run(() => deleteNoteAction(id))}
      >
        Delete<span className="sr-only"> {title}</span>
      </ConfirmedButton>
      <ErrorNotice message={error} />
    </div>
  );
}

export function DeleteAllNotes() {
  const { run, pending, error } = useAction();
  return (
    <>
      <ConfirmedButton
        disabled={pending}
        question="Delete all your notes?"
        consequence="Those of every repository, session and owner go for good."
        answer="Delete them all"
        onConfirm={() => run(deleteAllNotesAction)}
      >
        Delete all notes
      </ConfirmedButton>
      <ErrorNotice message={error} />
    </>
  );
}
