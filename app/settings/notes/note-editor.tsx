import { useState } from "react";
import { limits } from "@/lib/domain/limits.ts";
import { linesOf } from "@/lib/domain/notes/lines.ts";
import type { NoteVersion } from "@/lib/operations/notes/edit-note.ts";
import { ActionForm } from "../../_components/action-form.tsx";
import { TextArea } from "../../_components/field.tsx";
import { ErrorNotice, Notice } from "../../_components/notices.tsx";
import { useAction } from "../../_components/use-action.ts";
import { editNoteAction } from "../../_lib/actions.ts";

interface NoteEditorProps {
  id: string;
  title: string;
  /** The page may refresh under the form. The edit is of the version that it opened with. */
  opened: NoteVersion;
  waiting: boolean;
  onClose(): void;
}

export function NoteEditor({ id, title, opened, waiting, onClose }: NoteEditorProps) {
  const [newer, setNewer] = useState<NoteVersion>();
  const { run, pending, error, refresh } = useAction();

  function save(form: FormData) {
    // A browser loses the note's own line endings.
    const typed = `${form.get("text")}`.replace(/\r?\n/g, opened.text.includes("\r\n") ? "\r\n" : "\n");
    // This much is refused for its size already, and far more would not reach the server.
    const text = typed.slice(0, limits.noteBytes + 1);
    run(
      () => editNoteAction(id, { text, revision: (newer ?? opened).revision }),
      (outcome) => {
        if (outcome.newer) return setNewer(outcome.newer);
        onClose();
        refresh();
      },
    );
  }

  return (
    <ActionForm className="flex w-full flex-col gap-3" draft={`note ${id}`} onSubmit={save}>
      <TextArea
        label={`Text of ${title}`}
        hint={waiting ? "Saving also approves the note." : undefined}
        name="text"
        rows={12}
        dir="auto"
        className="font-mono text-xs"
        autoFocus
        defaultValue={opened.text}
      />
      {newer && (
        <>
          <Notice tone="attention" role="alert">
            Not saved: the note changed while you were editing
            {newer.path !== opened.path && `, and moved to ${newer.path}`}. It now says what follows, with new lines
            marked. Copy what you want to keep into your text, and save again.
          </Notice>
          <NewerText before={opened.text} now={newer.text} />
        </>
      )}
      <ErrorNotice message={error} />
      <div className="flex flex-wrap gap-2">
        <button type="submit" className="button button-primary" disabled={pending}>
          {newer ? "Replace it with my text" : "Save note"}
        </button>
        <button
          type="button"
          className="button"
          onClick={() => {
            onClose();
            if (newer) refresh();
          }}
        >
          Cancel
        </button>
      </div>
    </ActionForm>
  );
}

function NewerText({ before, now }: { before: string; now: string }) {
  const known = new Set(linesOf(before));
  return (
    <pre dir="auto" className="box wrap-anywhere whitespace-pre-wrap bg-subtle px-3 py-2 font-mono text-xs">
      {linesOf(now).map((line, index) =>
        known.has(line) ? (
          `${line}\n`
        ) : (
          <mark key={index} className="bg-(--bgColor-success-muted) text-fg">{`${line}\n`}</mark>
        ),
      )}
    </pre>
  );
}
