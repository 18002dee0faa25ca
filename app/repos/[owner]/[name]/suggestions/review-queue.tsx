"use client";

import { type ReactNode, useRef, useState } from "react";
import { ConfirmDialog } from "@/app/_components/confirmed-button.tsx";
import { ErrorNotice } from "@/app/_components/notices.tsx";
import { useSelection } from "@/app/_components/use-selection.ts";
import { plural } from "@/app/_lib/format.ts";
import { QueueOutcome, QueueRow, Shortcuts } from "../queue-parts.tsx";
import { useQueueKeys } from "../use-queue-keys.ts";
import { useDecisions } from "./use-decisions.ts";
import { WordingForm } from "./wording-form.tsx";

interface ReviewQueueProps {
  repository: string;
  rows: { id: string; text: string; revision: string; isEdit: boolean; title: ReactNode; evidence: ReactNode }[];
  blank: ReactNode;
}

const shortcuts = { "J K": "move", X: "select", A: "approve", E: "edit", R: "reject" };

export function ReviewQueue({ repository, rows: listed, blank }: ReviewQueueProps) {
  // The list may refresh behind the dialog. What is rejected is the revision that was shown before it opened.
  const [rejecting, setRejecting] = useState({ ids: [] as string[], revisions: {} });
  const dialog = useRef<HTMLDialogElement>(null);
  const { queue, approve, reject, revisions, withoutOpen, outcome, isPartial } = useDecisions(repository, listed);
  const { rows } = queue;
  const ids = rows.map(({ id }) => id);
  const { selected, select, toggle } = useSelection(ids);

  const askToReject = (asked: string[]) => {
    const some = withoutOpen(asked).filter((id) => !queue.isBusy(id));
    setRejecting({ ids: some, revisions });
    if (some.length > 0) dialog.current?.showModal();
  };
  const chosen = (id: string) => (selected.length > 0 ? selected : [id]);
  const isEdit = (id: string) => rows.some((row) => row.id === id && row.isEdit);
  useQueueKeys(ids, {
    x: toggle,
    e: (id) => isEdit(id) || queue.open(id),
    a: (id) => approve(chosen(id)),
    r: (id) => askToReject(chosen(id)),
  });

  const decisionButtons = (some: string[], suffix = "") => (
    <>
      <button
        type="button"
        className="button button-primary"
        aria-disabled={some.every(queue.isBusy)}
        onClick={() => approve(some)}
      >
        Approve{suffix}
      </button>
      <button
        type="button"
        className="button button-danger"
        aria-disabled={some.every(queue.isBusy)}
        onClick={() => askToReject(some)}
      >
        Reject{suffix}
      </button>
    </>
  );

  return (
    <>
      <QueueOutcome text={outcome} isPartial={isPartial} />
      <section aria-label="Review queue" className="box">
        {rows.length === 0 && (listed.length === 0 ? blank : <p className="px-4 py-3 text-muted">Loading…</p>)}
        {rows.length > 0 && (
          <div className="box-header min-h-12 gap-x-3">
            <input
              type="checkbox"
              aria-label="Select all on this page"
              checked={selected.length === rows.length}
              onChange={(event) => select(event.target.checked ? ids : [])}
            />
            <span className="mr-auto font-semibold">
              {selected.length > 0 ? `${selected.length} selected` : "Stored ones first, then the surest"}
            </span>
            <Shortcuts keys={shortcuts} />
            {selected.length > 0 && <span className="flex gap-2">{decisionButtons(selected, " selected")}</span>}
          </div>
        )}
        <ul className="divide-y">
          {rows.map((row) => (
            <QueueRow key={row.id} id={row.id}>
              <input
                type="checkbox"
                className="mt-1"
                aria-label={`Select: ${row.text}`}
                checked={selected.includes(row.id)}
                onChange={() => toggle(row.id)}
              />
              <div className="flex min-w-0 grow flex-col gap-x-6 gap-y-3 md:flex-row">
                <div className="flex min-w-0 grow flex-col gap-2">
                  {queue.isOpen(row.id) ? <WordingForm row={row} onClose={() => queue.close(row.id)} /> : row.title}
                  <ErrorNotice message={queue.errors[row.id]} />
                  {row.evidence}
                </div>
                <div className={`flex shrink-0 gap-2 ${queue.isOpen(row.id) ? "invisible" : ""}`}>
                  {decisionButtons([row.id])}
                  {!row.isEdit && (
                    <button type="button" className="button" onClick={() => queue.open(row.id)}>
                      Edit
                    </button>
                  )}
                </div>
              </div>
            </QueueRow>
          ))}
        </ul>
      </section>
      <ConfirmDialog
        ref={dialog}
        question={`Reject ${plural(rejecting.ids.length, "suggestion")}?`}
        consequence={
          rejecting.ids.some(isEdit)
            ? "A rejected edit is dropped, and its approved fact stays. Any other suggestion is deleted."
            : "Ibid deletes what you reject, and does not suggest it again."
        }
        answer={`Reject ${plural(rejecting.ids.length, "suggestion")}`}
        onConfirm={() => reject(rejecting.ids, rejecting.revisions)}
        answerIsDefault
      />
    </>
  );
}
