import { useRouter } from "next/navigation";
import { useState } from "react";
import type { MemoryView } from "@/lib/domain/memory.ts";
import { ActionForm } from "../_components/action-form.tsx";
import { Field } from "../_components/field.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { editMemoryAction } from "../_lib/actions.ts";

export function PreferenceEditor({ memory, onClose }: { memory: MemoryView; onClose(): void }) {
  // The page may refresh under the form. The edit is of the revision that it opened with.
  const [opened] = useState(memory);
  const { run, pending, error } = useAction();
  const router = useRouter();

  function save(form: FormData) {
    const changes = (["fact", "subject", "reason"] as const)
      .map((name) => [name, `${form.get(name)}`.replaceAll("\r\n", "\n")] as const)
      .filter(([name, value]) => value !== opened[name]);
    if (changes.length === 0) return onClose();
    run(
      () => editMemoryAction(opened.id, { ...Object.fromEntries(changes), revision: opened.revision }),
      () => {
        onClose();
        router.refresh();
      },
    );
  }

  return (
    <ActionForm className="flex min-w-0 grow flex-col gap-3" onSubmit={save}>
      <Field label="Preference" hint="A new wording replaces the old one and its quotes for good.">
        {/* biome-ignore lint/a11y/noAutofocus: the button that had the focus has just been replaced by this form */}
        {(control) => <textarea {...control} name="fact" rows={2} required autoFocus defaultValue={opened.fact} />}
      </Field>
      <Field label="Subject">
        {(control) => <input {...control} name="subject" required defaultValue={opened.subject} />}
      </Field>
      <Field label="Reason">
        {(control) => <textarea {...control} name="reason" rows={2} defaultValue={opened.reason} />}
      </Field>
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
