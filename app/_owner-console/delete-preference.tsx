"use client";

import { ConfirmedButton } from "../_components/confirmed-button.tsx";
import { ErrorNotice, Notice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { deleteMemoryAction } from "../_lib/actions.ts";

export function DeletePreference({ id, text, isReplacement }: { id: string; text: string; isReplacement: boolean }) {
  const { run, pending, error } = useAction();
  return (
    <div className="relative flex max-w-1/2 shrink-0 flex-col items-end gap-2">
      <ConfirmedButton
        question={`Delete “${text}”?`}
        consequence="Their agents stop getting it at once. This cannot be undone."
        warning={
          isReplacement && (
            <Notice tone="attention">This deletes a replacement, so what it replaced may become active again.</Notice>
          )
        }
        answer="Delete preference"
        disabled={pending}
        onConfirm={() => run(() => deleteMemoryAction(id))}
      >
        Delete<span className="sr-only">: {text}</span>
      </ConfirmedButton>
      <ErrorNotice message={error} />
    </div>
  );
}
