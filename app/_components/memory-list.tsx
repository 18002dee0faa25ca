"use client";

import type { ReactNode } from "react";
import { deleteSelectedFactsAction, deleteSelectedPreferencesAction } from "../_lib/actions.ts";
import { capitalize, plural } from "../_lib/format.ts";
import { RestoredNotice, RestoreWarning, tellingRestored } from "../_shared-settings/restored.tsx";
import { WaitingExports } from "../_shared-settings/waiting-exports.tsx";
import { ConfirmedButton } from "./confirmed-button.tsx";
import { ErrorNotice, Notice } from "./notices.tsx";
import { useAction } from "./use-action.ts";
import { useOutcome } from "./use-outcome.ts";
import { useSelection } from "./use-selection.ts";

interface MemoryListProps {
  /** A repository for its facts, or the viewer for their preferences. */
  of: { type: "repository"; name: string } | { type: "user" };
  rows: { id: string; text: string; content: ReactNode }[];
  tabs: ReactNode;
  blank: ReactNode;
}

/** The rows, with the check boxes for deleting several at once. */
export function MemoryList({ of, rows, tabs, blank }: MemoryListProps) {
  const { run, pending, error, refresh } = useAction();
  const noun = of.type === "user" ? "preference" : "fact";
  const [outcome, tell] = useOutcome(noun);
  const ids = rows.map(({ id }) => id);
  const { selected, select, toggle } = useSelection(ids);

  const deleteSelected = () =>
    run(
      () =>
        tellingRestored(of, selected, () =>
          of.type === "user"
            ? deleteSelectedPreferencesAction({ ids: selected })
            : deleteSelectedFactsAction(of.name, { ids: selected }),
        ),
      (result) => {
        const missing = selected.length - result.deleted;
        tell(`Deleted ${plural(result.deleted, noun)}.${missing > 0 ? ` ${missing} had been deleted already.` : ""}`);
        select([]);
        refresh();
      },
    );

  return (
    <>
      <ErrorNotice message={error} />
      {outcome && (
        <Notice tone="success" role="status">
          {outcome}
        </Notice>
      )}
      <RestoredNotice />
      <section aria-label={`${capitalize(noun)}s listed`} className="box">
        <div className="box-header flex-nowrap gap-x-3">
          <input
            type="checkbox"
            aria-label="Select all on this page"
            disabled={rows.length === 0}
            checked={rows.length > 0 && selected.length === rows.length}
            onChange={(event) => select(event.target.checked ? ids : [])}
          />
          {selected.length === 0 ? (
            tabs
          ) : (
            <>
              <span className="mr-auto font-semibold">{selected.length} selected</span>
              <ConfirmedButton
                question={`Delete ${plural(selected.length, noun)}?`}
                consequence={`No agent will get ${selected.length === 1 ? "it" : "them"} again. This cannot be undone.`}
                warning={
                  <>
                    <RestoreWarning of={of} ids={selected} />
                    <WaitingExports scope={of} kind={`${noun}s`} />
                  </>
                }
                answer={`Delete ${plural(selected.length, noun)}`}
                disabled={pending}
                onConfirm={deleteSelected}
              >
                Delete selected
              </ConfirmedButton>
            </>
          )}
        </div>
        {rows.length === 0 && blank}
        <ul className="divide-y">
          {rows.map(({ id, text, content }) => (
            <li key={id} id={id} className="flex gap-3 px-4 py-3 target:bg-(--bgColor-accent-muted) hover:bg-subtle">
              <input
                type="checkbox"
                className="mt-1"
                aria-label={`Select: ${text}`}
                checked={selected.includes(id)}
                onChange={() => toggle(id)}
              />
              {content}
            </li>
          ))}
        </ul>
      </section>
    </>
  );
}
