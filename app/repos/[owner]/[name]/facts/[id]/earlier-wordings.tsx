"use client";

import { ConfirmedButton } from "@/app/_components/confirmed-button.tsx";
import { ErrorNotice } from "@/app/_components/notices.tsx";
import { StoredText } from "@/app/_components/stored-text.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { deleteWordingsAction, editMemoryAction } from "@/app/_lib/actions.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";

interface EarlierWordingsProps {
  memory: Pick<MemoryView, "id" | "revision">;
  gitRef: string;
  /** With `onBranches`, branches that still have the earlier code get this wording. */
  wordings: { key: string; text: string; change: string; onBranches: boolean }[];
}

export function EarlierWordings({ memory: { id, revision }, gitRef, wordings }: EarlierWordingsProps) {
  const { run, pending, error } = useAction();
  const goBackTo = (fact: string) => run(() => editMemoryAction(id, { fact, ref: gitRef, revision }));
  if (wordings.length === 0) return null;
  return (
    <section aria-label="Earlier wordings" className="flex flex-col gap-4">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h2 className="font-semibold text-base">Earlier wordings</h2>
        <ConfirmedButton
          question="Delete all earlier wordings?"
          consequence={`Quotes of them go too.${wordings.some(({ onBranches }) => onBranches) ? " Branches with the earlier code will no longer get this fact." : ""} This cannot be undone.`}
          answer="Delete wordings"
          disabled={pending}
          onConfirm={() => run(() => deleteWordingsAction(id))}
        >
          Delete earlier wordings
        </ConfirmedButton>
      </div>
      <ErrorNotice message={error} />
      <ol className="box divide-y">
        {wordings.map(({ key, text, change, onBranches }) => (
          <li key={key} className="flex flex-wrap items-center justify-between gap-2 px-4 py-2">
            <div className="min-w-0">
              <StoredText text={text} />
              <p className="text-muted text-xs">
                {change}
                {onBranches && ". Branches with the earlier code still get it."}
              </p>
            </div>
            {onBranches && (
              <button type="button" className="button" disabled={pending} onClick={() => goBackTo(text)}>
                Go back to it
              </button>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}
