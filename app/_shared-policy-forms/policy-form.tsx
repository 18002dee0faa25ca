import { type ReactNode, startTransition, useState } from "react";
import type { Impact } from "@/lib/operations/admin/impact.ts";
import { ActionForm } from "../_components/action-form.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import type { Attempt } from "../_lib/attempt.ts";
import { ConflictNotice } from "./conflict-notice.tsx";
import type { Draft, Revised } from "./use-draft.ts";
import { useImpact } from "./use-impact.ts";
import { describeImpact } from "./wording.ts";

interface PolicyFormProps<Settings extends Revised> {
  draft: Draft<Settings>;
  /** A validation error that a field has already found. */
  validationError?: string;
  preview(patch: object): Promise<Attempt<Impact>>;
  save(patch: object): Promise<Attempt<NoInfer<Settings>>>;
  children: ReactNode;
}

/** Policy rows with one Save button, which is enabled once the impact preview has loaded. */
export function PolicyForm<Settings extends Revised>(props: PolicyFormProps<Settings>) {
  const { draft, validationError, preview, save, children } = props;
  const { patch, isChanged, conflict } = draft;
  const { impact, error: previewError, askAgain } = useImpact(isChanged && !validationError ? patch : null, preview);
  const { run, pending, error: saveError } = useAction();
  const [isSaved, setSaved] = useState(false);
  const [sent, setSent] = useState<Impact>();
  if (isSaved && isChanged) setSaved(false);

  function submit() {
    if (pending) return;
    if (!impact) return askAgain();
    setSent(impact);
    run(
      () => save(patch),
      (saved) =>
        // In the draft's transition, or the edits that are still shown would clear the flag again.
        startTransition(() => {
          draft.accept(saved);
          setSaved(true);
        }),
      draft.reload,
    );
  }

  function status(): string {
    if (!isChanged) return isSaved ? "Saved. The change holds from the next request." : "No unsaved changes.";
    if (pending) return "Saving…";
    if (validationError) return `Cannot be saved yet. ${validationError}`;
    if (previewError) return "Not saved.";
    return impact ? describeImpact(impact) : "Counting what this change affects…";
  }

  return (
    <ActionForm draft={false} className="flex flex-col gap-4 **:scroll-mb-36" onSubmit={submit}>
      <div className="box divide-y">{children}</div>
      <div
        className={`box flex flex-col gap-3 bg-subtle px-4 py-3 ${isChanged || isSaved || conflict ? "sticky bottom-2 max-h-[50dvh] overflow-y-auto shadow-lg" : ""}`}
      >
        <ConflictNotice changes={conflict} />
        <ErrorNotice message={previewError ?? (impact && impact === sent && !pending ? saveError : undefined)} />
        <div className="flex flex-wrap items-center gap-2">
          <p role="status" className={`grow basis-64 ${isChanged || isSaved ? "" : "text-muted"}`}>
            {status()}
          </p>
          {/* Not `disabled`, which would drop the keyboard's focus once either has been pressed. */}
          <div className="flex gap-2">
            <button
              type="submit"
              className="button button-primary"
              aria-disabled={pending || !(impact || previewError)}
            >
              Save
            </button>
            <button type="button" className="button" aria-disabled={!isChanged && !conflict} onClick={draft.discard}>
              Discard
            </button>
          </div>
        </div>
      </div>
    </ActionForm>
  );
}
