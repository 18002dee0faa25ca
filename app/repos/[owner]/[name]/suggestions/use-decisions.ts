import { useState } from "react";
import { useOutcome } from "@/app/_components/use-outcome.ts";
import { approveSuggestionsAction, rejectSuggestionsAction } from "@/app/_lib/actions.ts";
import { plural, stateNames } from "@/app/_lib/format.ts";
import type { Approvals, Skipped } from "@/lib/operations/facts/decide-suggestions.ts";
import { useQueueRows } from "../use-queue-rows.ts";

interface Suggestion {
  id: string;
  text: string;
  revision: string;
  isEdit: boolean;
}

const MAX_NAMED = 3;

function describeSkipped({ state, fact }: Skipped, row: Suggestion | undefined): string {
  const name = `“${row?.text}”`;
  if (state === "deleted") return `${name} was rejected or deleted meanwhile, and agents do not get it.`;
  if (state !== "active") return `${name} no longer waits: it is ${stateNames[state].toLowerCase()}.`;
  if (row?.isEdit) return `The edit was decided meanwhile, and agents now get “${fact}”.`;
  return `“${fact}” was approved meanwhile, and is now active.`;
}

/** Approves and rejects. What is decided leaves the list at once, and what is refused stays, with its reason. */
export function useDecisions<Row extends Suggestion>(repository: string, listed: Row[]) {
  const [decided, setDecided] = useState<string[]>([]);
  // By revision, since a decided fact returns to the queue with its next edit.
  const keyOf = ({ id, revision }: Row) => `${id} ${revision}`;
  const queue = useQueueRows(listed.filter((row) => !decided.includes(keyOf(row))));
  const { rows } = queue;
  const [outcome, tell] = useOutcome("suggestions");
  const [isPartial, setPartial] = useState(false);
  const revisions = Object.fromEntries(rows.map(({ id, revision }) => [id, revision]));

  function finish(verb: string, count: number, ids: string[], answer: Partial<Approvals>): void {
    const refusals = answer.refused ?? [];
    const refused = refusals.filter(({ code }) => code !== "not_found");
    const deleted = refusals.filter(({ code }) => code === "not_found");
    const skipped = [...(answer.skipped ?? []), ...deleted.map(({ id }): Skipped => ({ id, state: "deleted" }))];
    for (const { id, detail } of refused) queue.setError(id, detail);
    const sentences = [
      count > 0 ? `${verb} ${plural(count, "suggestion")}.` : `Nothing was ${verb.toLowerCase()}.`,
      refused.length > 0 && `${refused.length} could not be approved.`,
      ...skipped.slice(0, MAX_NAMED).map((each) =>
        describeSkipped(
          each,
          rows.find(({ id }) => id === each.id),
        ),
      ),
      skipped.length > MAX_NAMED && `${skipped.length - MAX_NAMED} more had been decided too.`,
    ];
    tell(sentences.filter(Boolean).join(" "));
    setPartial(count < ids.length);
    const gone = rows.filter(({ id }) => ids.includes(id) && !refused.some((each) => each.id === id));
    setDecided((earlier) => [...earlier, ...gone.map(keyOf)]);
  }

  /** Deciding a row that is being edited would drop the new words. */
  function withoutOpen(ids: string[]): string[] {
    for (const id of ids.filter(queue.isOpen))
      queue.setError(id, "This one still waits. Save or cancel your edit first.");
    return ids.filter((id) => !queue.isOpen(id));
  }

  return {
    queue,
    outcome,
    isPartial,
    revisions,
    withoutOpen,
    approve: (asked: string[]) =>
      queue.act(
        withoutOpen(asked),
        (ids) => approveSuggestionsAction(repository, { ids, revisions }),
        (answer, ids) => finish("Approved", answer.approved, ids, answer),
      ),
    reject: (asked: string[], shown: Record<string, string>) =>
      queue.act(
        asked,
        (ids) => rejectSuggestionsAction(repository, { ids, revisions: shown }),
        (answer, ids) => finish("Rejected", answer.rejected, ids, answer),
      ),
  };
}
