import { useRouter } from "next/navigation";
import { type ReactNode, startTransition, useState } from "react";
import type { Impact } from "@/lib/operations/policy/impact.ts";
import { ActionForm } from "../_components/action-form.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import type { Attempt } from "../_lib/attempt.ts";
import type { Draft } from "./use-draft.ts";
import { useImpact } from "./use-impact.ts";
import { describeImpact } from "./wording.ts";

interface PolicyFormProps {
  draft: Pick<Draft<object>, "patch" | "clear">;
  /** What a field already knows to be wrong. */
  mistake?: string;
  preview(patch: object): Promise<Attempt<Impact>>;
  save(patch: object): Promise<Attempt<unknown>>;
  children: ReactNode;
}

/** Policy rows above one Save, which waits until the page has said what the change affects. */
export function PolicyForm({ draft: { patch, clear }, mistake, preview, save, children }: PolicyFormProps) {
  const router = useRouter();
  const isChanged = Object.keys(patch).length > 0;
  const { impact, error: previewError, askAgain } = useImpact(isChanged && !mistake ? patch : null, preview);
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
      // One transition, or the fields would show the old settings until the new ones arrive.
      () =>
        startTransition(() => {
          router.refresh();
          clear();
          setSaved(true);
        }),
    );
  }

  function status(): string {
    if (!isChanged) return isSaved ? "Saved. The change holds from the next request." : "No unsaved changes.";
    if (pending) return "Saving…";
    if (mistake) return `Cannot be saved yet. ${mistake}`;
    if (previewError) return "Not saved.";
    return impact ? describeImpact(impact) : "Counting what this change affects…";
  }

  return (
    <ActionForm className="flex flex-col gap-4 **:scroll-mb-36" onSubmit={submit}>
      <div className="box divide-y">{children}</div>
      <div
        className={`box flex flex-col gap-3 bg-subtle px-4 py-3 ${isChanged || isSaved ? "sticky bottom-2 shadow-lg" : ""}`}
      >
        <ErrorNotice message={previewError ?? (impact && impact === sent && !pending ? saveError : undefined)} />
        <div className="flex flex-wrap items-center gap-2">
          <p role="status" className={`grow basis-64 ${isChanged || isSaved ? "" : "text-muted"}`}>
            {status()}
          </p>
          {/* Not `disabled`, which would drop the keyboard's focus once either has been pressed. */}
          <div className="flex gap-2 *:aria-disabled:cursor-not-allowed *:aria-disabled:opacity-50">
            <button
              type="submit"
              className="button button-primary"
              aria-disabled={pending || !(impact || previewError)}
            >
              Save
            </button>
            <button type="button" className="button" aria-disabled={!isChanged} onClick={clear}>
              Discard
            </button>
          </div>
        </div>
      </div>
    </ActionForm>
  );
}
