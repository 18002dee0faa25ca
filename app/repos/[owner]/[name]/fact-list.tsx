"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { ConfirmedButton } from "@/app/_components/confirmed-button.tsx";
import { ErrorNotice, Notice } from "@/app/_components/notices.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { deleteSelectedFactsAction } from "@/app/_lib/actions.ts";
import { plural } from "@/app/_lib/format.ts";

interface FactListProps {
  repository: string;
  rows: { id: string; text: string; content: ReactNode }[];
  tabs: ReactNode;
  blank: ReactNode;
}

/** The rows, with the check boxes for deleting several at once. */
export function FactList({ repository, rows, tabs, blank }: FactListProps) {
  const [ticked, setTicked] = useState<string[]>([]);
  const [deleted, setDeleted] = useState<number>();
  const { run, pending, error } = useAction();
  const router = useRouter();
  const ids = rows.map(({ id }) => id);
  const selected = ids.filter((id) => ticked.includes(id));

  const deleteSelected = () =>
    run(
      () => deleteSelectedFactsAction(repository, { ids: selected }),
      (result) => {
        setDeleted(result.deleted);
        setTicked([]);
        router.refresh();
      },
    );

  return (
    <>
      <ErrorNotice message={error} />
      {deleted !== undefined && (
        <Notice tone="success" role="status">
          Deleted {plural(deleted, "fact")}.
        </Notice>
      )}
      <section aria-label="Facts" className="box">
        <div className="box-header flex-nowrap gap-x-3">
          <input
            type="checkbox"
            aria-label="Select all on this page"
            disabled={rows.length === 0}
            checked={rows.length > 0 && selected.length === rows.length}
            onChange={(event) => setTicked(event.target.checked ? ids : [])}
          />
          {selected.length === 0 ? (
            tabs
          ) : (
            <>
              <span className="mr-auto font-semibold">{selected.length} selected</span>
              <ConfirmedButton
                question={`Delete ${plural(selected.length, "fact")}?`}
                consequence="No agent will get them again. This cannot be undone."
                answer={`Delete ${plural(selected.length, "fact")}`}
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
            <li key={id} className="flex gap-3 px-4 py-3 hover:bg-subtle">
              <input
                type="checkbox"
                className="mt-1"
                aria-label={`Select: ${text}`}
                checked={selected.includes(id)}
                onChange={(event) =>
                  setTicked(event.target.checked ? [...selected, id] : selected.filter((other) => other !== id))
                }
              />
              {content}
            </li>
          ))}
        </ul>
      </section>
    </>
  );
}
