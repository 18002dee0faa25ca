"use client";

import { ErrorNotice } from "@/app/_components/notices.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { settleGroupAction } from "@/app/_lib/actions.ts";

interface KeepButtonProps {
  repository: string;
  fact: { id: string; text: string; withheld: boolean };
  others: string[];
}

export function KeepButton({ repository, fact, others }: KeepButtonProps) {
  const { run, pending, error } = useAction();
  return (
    <div className="flex shrink-0 flex-col items-start gap-2 sm:max-w-56">
      <button
        type="button"
        className="button"
        aria-label={`Keep this one: ${fact.text}`}
        title={fact.withheld ? "A fact replaces nothing while it is withheld" : undefined}
        disabled={pending || fact.withheld}
        onClick={() => run(() => settleGroupAction(repository, { keep: fact.id, replaces: others }))}
      >
        Keep this one
      </button>
      <ErrorNotice message={error} />
    </div>
  );
}
