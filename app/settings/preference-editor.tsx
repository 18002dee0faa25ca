import { useState } from "react";
import type { MemoryView } from "@/lib/domain/memory.ts";
import { ActionForm } from "../_components/action-form.tsx";
import { Input, TextArea } from "../_components/field.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { editMemoryAction } from "../_lib/actions.ts";

export function PreferenceEditor({ memory, onClose }: { memory: MemoryView; onClose(): void }) {
  // The page may refresh under the form. The edit is of the revision that it opened with.
  const [opened] = useState(memory);
  const { run, pending, error, refresh } = useAction();

  function save(form: FormData) {
    const changes = (["fact", "subject", "reason"] as const)
      .map((name) => [name, `${form.get(name)}`.replaceAll("\r\n", "\n")] as const)
      .filter(([name, value]) => value !== opened[name]);
    if (changes.length === 0) return onClose();
    run(
      () => editMemoryAction(opened.id, { ...Object.fromEntries(changes), revision: opened.revision }),
      () => {
        onClose();
        refresh();
      },
    );
  }

  return (
    <ActionForm className="flex min-w-0 grow flex-col gap-3" draft={`preference ${opened.id}`} onSubmit={save}>
      {/* It takes the focus, since this form has just replaced the button that had it. */}
      <TextArea
        label="Preference"
        hint="A new wording replaces the old one and its quotes for good."
        name="fact"
        rows={2}
        required
        autoFocus
        defaultValue={opened.fact}
      />
      <Input label="Subject" name="subject" required defaultValue={opened.subject} />
      <TextArea label="Reason" name="reason" rows={2} defaultValue={opened.reason} />
      <ErrorNotice message={error} />
      <div className="flex gap-2">
        <button type="submit" className="button button-primary" disabled={pending}>
          Save preference
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
      </div>
    </ActionForm>
  );
}
