"use client";

import { useState } from "react";
import type { NoteVersion } from "@/lib/operations/notes/edit-note.ts";
import { ConfirmedButton } from "../../_components/confirmed-button.tsx";
import { eraseDraftsOf } from "../../_components/draft-store.ts";
import { ErrorNotice } from "../../_components/notices.tsx";
import { useAction } from "../../_components/use-action.ts";
import { useReopenDraft } from "../../_components/use-typed-text.ts";
import { approveNoteAction, deleteAllNotesAction, deleteNoteAction, rejectNoteEditAction } from "../../_lib/actions.ts";
import { NoteEditor } from "./note-editor.tsx";

interface NoteControlsProps {
  id: string;
  title: string;
  /** The revision on the page, if it waits for approval. */
  toApprove: string | undefined;
  /** What waits is an edit of an approved note. */
  isEdit: boolean;
  /** Null while it cannot be read. */
  version: NoteVersion | null;
  /** False while notes are off, when they cannot be edited. */
  editable: boolean;
}

export function NoteControls({ id, title, toApprove, isEdit, version, editable }: NoteControlsProps) {
  const [editor, setEditor] = useState<NoteVersion | "closed">();
  const { run, pending, error, refresh } = useAction();
  const approve = () => run(() => approveNoteAction(id, { revision: toApprove }));
  useReopenDraft(`note ${id}`, () => editable && version && setEditor(version));
  function deleted() {
    eraseDraftsOf([id]);
    refresh();
  }
  if (typeof editor === "object") {
    const close = () => setEditor("closed");
    return <NoteEditor id={id} title={title} opened={editor} waiting={Boolean(toApprove)} onClose={close} />;
  }
  return (
    <div className="flex flex-wrap gap-2">
      {toApprove && (
        <button type="button" className="button button-primary" disabled={pending} onClick={approve}>
          Approve<span className="sr-only"> {title}</span>
        </button>
      )}
      {editable && version && (
        // biome-ignore lint/a11y/noAutofocus: only to give the focus back when the editor closes
        <button type="button" className="button" autoFocus={editor === "closed"} onClick={() => setEditor(version)}>
          Edit<span className="sr-only"> {title}</span>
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
        onConfirm={() => run(() => deleteNoteAction(id), deleted)}
      >
        Delete<span className="sr-only"> {title}</span>
      </ConfirmedButton>
      <ErrorNotice message={error} />
    </div>
  );
}

export function DeleteAllNotes() {
  const { run, pending, error, refresh } = useAction();
  function deleted() {
    eraseDraftsOf([" note "]);
    refresh();
  }
  return (
    <>
      <ConfirmedButton
        disabled={pending}
        question="Delete all your notes?"
        consequence="Those of every repository, session and owner go for good."
        answer="Delete them all"
        onConfirm={() => run(deleteAllNotesAction, deleted)}
      >
        Delete all notes
      </ConfirmedButton>
      <ErrorNotice message={error} />
    </>
  );
}
