import { useRouter } from "next/navigation";
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { ErrorNotice } from "@/app/_components/notices.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { editMemoryAction } from "@/app/_lib/actions.ts";

interface WordingFormProps {
  row: { id: string; text: string; revision: string };
  onClose(): void;
}

export function WordingForm({ row, onClose }: WordingFormProps) {
  const { run, pending, error } = useAction();
  // The revision is the one that was opened, though the list may be loaded again meanwhile.
  const [draft, setDraft] = useState({ fact: row.text, revision: row.revision });
  const field = useRef<HTMLTextAreaElement>(null);
  const router = useRouter();
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, []);

  function save(): void {
    const saved = () => {
      router.refresh();
      onClose();
    };
    if (draft.fact === row.text) onClose();
    else run(() => editMemoryAction(row.id, draft), saved);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") onClose();
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    save();
  }

  return (
    <div className="flex flex-col gap-2">
      <textarea
        ref={field}
        aria-label="Wording"
        className="control text-base"
        rows={3}
        value={draft.fact}
        onChange={(event) => setDraft({ ...draft, fact: event.target.value })}
        onKeyDown={onKeyDown}
      />
      <ErrorNotice message={error} />
      <div className="flex flex-wrap items-center gap-2">
        <button type="button" className="button button-primary" disabled={pending} onClick={save}>
          Save
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <span className="text-muted text-xs">Enter saves, Esc cancels. It still waits for approval.</span>
      </div>
    </div>
  );
}
