import { useState } from "react";
import { ActionForm } from "@/app/_components/action-form.tsx";
import { ErrorNotice } from "@/app/_components/notices.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { editMemoryAction } from "@/app/_lib/actions.ts";
import { useRowEditor } from "../use-row-editor.ts";

interface WordingFormProps {
  row: { id: string; text: string; revision: string };
  onClose(): void;
}

export function WordingForm({ row, onClose }: WordingFormProps) {
  const { run, pending, error, refresh } = useAction();
  // The revision is the one that was opened, though the list may be loaded again meanwhile.
  const [opened] = useState(row);
  const { field, onKeyDown } = useRowEditor(onClose);

  function save(fields: FormData): void {
    const fact = `${fields.get("fact")}`.replaceAll("\r\n", "\n");
    const saved = () => {
      refresh();
      onClose();
    };
    if (fact === opened.text) onClose();
    else if (!pending) run(() => editMemoryAction(row.id, { fact, revision: opened.revision }), saved);
  }

  return (
    <ActionForm draft={row.id} className="flex flex-col gap-2" onSubmit={save}>
      <textarea
        ref={field}
        name="fact"
        aria-label="Wording"
        className="control text-base"
        rows={3}
        defaultValue={opened.text}
        onKeyDown={onKeyDown}
      />
      <ErrorNotice message={error} />
      <div className="flex flex-wrap items-center gap-2">
        <button type="submit" className="button button-primary" disabled={pending}>
          Save
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <span className="text-muted text-xs">Enter saves, Esc cancels. It still waits for approval.</span>
      </div>
    </ActionForm>
  );
}
