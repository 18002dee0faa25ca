import { useRouter } from "next/navigation";
import { useState } from "react";
import { useAction } from "@/app/_components/use-action.ts";
import { approveSuggestionsAction, rejectSuggestionsAction } from "@/app/_lib/actions.ts";
import { plural } from "@/app/_lib/format.ts";

/** Approves and rejects. What is decided leaves the list at once, and what is refused stays, with its reason. */
export function useDecisions(
  repository: string,
  shown: { id: string; revision: string }[],
  onDecided: (ids: string[]) => void,
) {
  const { run, pending, error } = useAction();
  const [outcome, setOutcome] = useState<string>();
  const [refusals, setRefusals] = useState<Record<string, string>>({});
  const router = useRouter();

  const revisions = Object.fromEntries(shown.map(({ id, revision }) => [id, revision]));

  function finish(ids: string[], told: string, refused: { id: string; detail: string }[] = []): void {
    setRefusals(Object.fromEntries(refused.map(({ id, detail }) => [id, detail])));
    setOutcome(refused.length > 0 ? `${told} ${refused.length} could not be approved.` : told);
    onDecided(ids.filter((id) => !refused.some((each) => each.id === id)));
    router.refresh();
  }

  return {
    pending,
    error,
    outcome,
    refusals,
    approve: (ids: string[]) =>
      run(
        () => approveSuggestionsAction(repository, { ids, revisions }),
        ({ approved, refused }) => finish(ids, `Approved ${plural(approved, "suggestion")}.`, refused),
      ),
    reject: (ids: string[]) =>
      run(
        () => rejectSuggestionsAction(repository, { ids, revisions }),
        ({ rejected }) => finish(ids, `Rejected ${plural(rejected, "suggestion")}.`),
      ),
  };
}
