"use client";

import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { ConfirmDialog } from "@/app/_components/confirmed-button.tsx";
import { ErrorNotice, Notice } from "@/app/_components/notices.tsx";
import { useSelection } from "@/app/_components/use-selection.ts";
import { plural } from "@/app/_lib/format.ts";
import { QueueRow, Shortcuts } from "../queue-parts.tsx";
import { focusRow, useQueueKeys } from "../use-queue-keys.ts";
import { useDecisions } from "./use-decisions.ts";
import { WordingForm } from "./wording-form.tsx";

interface ReviewQueueProps {
  repository: string;
  rows: { id: string; text: string; revision: string; isEdit: boolean; title: ReactNode; evidence: ReactNode }[];
  blank: ReactNode;
}

const shortcuts = { "J K": "move", X: "select", A: "approve", E: "edit", R: "reject" };

export function ReviewQueue({ repository, rows: listed, blank }: ReviewQueueProps) {
  const [decided, setDecided] = useState<{ keys: string[]; next?: string }>({ keys: [] });
  const [editing, setEditing] = useState<string>();
  const [rejecting, setRejecting] = useState<string[]>([]);
  const dialog = useRef<HTMLDialogElement>(null);
  // By revision, since a decided fact returns to the queue with its next edit.
  const keyOf = ({ id, revision }: (typeof listed)[number]) => `${id} ${revision}`;
  const rows = listed.filter((row) => !decided.keys.includes(keyOf(row)));
  const ids = rows.map(({ id }) => id);
  const { selected, select, toggle } = useSelection(ids);

  const { approve, reject, pending, error, outcome, refusals } = useDecisions(repository, rows, (gone) => {
    const from = ids.findIndex((id) => gone.includes(id));
    const left = ids.filter((id) => !gone.includes(id));
    setDecided((earlier) => ({
      keys: [...earlier.keys, ...rows.filter(({ id }) => gone.includes(id)).map(keyOf)],
      next: from < 0 ? undefined : (left[from] ?? left.at(-1)),
    }));
  });
  // In the same paint as the decided row leaves, or a quick next key would find no row in focus.
  useLayoutEffect(() => focusRow(decided.next), [decided]);

  const askToReject = (some: string[]) => {
    setRejecting(some);
    dialog.current?.showModal();
  };
  const chosen = (id: string) => (selected.length > 0 ? selected : [id]);
  const isEdit = (id: string) => rows.some((row) => row.id === id && row.isEdit);
  useQueueKeys(ids, {
    x: toggle,
    e: (id) => setEditing(isEdit(id) ? undefined : id),
    a: (id) => approve(chosen(id)),
    r: (id) => askToReject(chosen(id)),
  });

  const decisionButtons = (some: string[], suffix = "") => (
    <>
      <button type="button" className="button button-primary" disabled={pending} onClick={() => approve(some)}>
        Approve{suffix}
      </button>
      <button type="button" className="button button-danger" disabled={pending} onClick={() => askToReject(some)}>
        Reject{suffix}
      </button>
    </>
  );

  return (
    <>
      <ErrorNotice message={error} />
      {outcome && !error && (
        <Notice tone={Object.keys(refusals).length > 0 ? "attention" : "success"} role="status">
          {outcome}
        </Notice>
      )}
      <section aria-label="Review queue" className="box">
        {rows.length === 0 && blank}
        {rows.length > 0 && (
          <div className="box-header min-h-12 gap-x-3">
            <input
              type="checkbox"
              aria-label="Select all on this page"
              checked={selected.length === rows.length}
              onChange={(event) => select(event.target.checked ? ids : [])}
            />
            <span className="mr-auto font-semibold">
              {selected.length > 0 ? `${selected.length} selected` : "Surest first"}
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
                  {editing === row.id ? (
                    <WordingForm
                      row={row}
                      onClose={() => {
                        setEditing(undefined);
                        focusRow(row.id);
                      }}
                    />
                  ) : (
                    row.title
                  )}
                  <ErrorNotice message={refusals[row.id]} />
                  {row.evidence}
                </div>
                <div className={`flex shrink-0 gap-2 ${editing === row.id ? "invisible" : ""}`}>
                  {decisionButtons([row.id])}
                  {!row.isEdit && (
                    <button type="button" className="button" onClick={() => setEditing(row.id)}>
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
        question={`Reject ${plural(rejecting.length, "suggestion")}?`}
        consequence={
          rejecting.some(isEdit)
            ? "A rejected edit is dropped, and its approved fact stays. Any other suggestion is deleted."
            : "Ibid deletes what you reject, and does not suggest it again."
        }
        answer={`Reject ${plural(rejecting.length, "suggestion")}`}
        onConfirm={() => reject(rejecting)}
        answerIsDefault
      />
    </>
  );
}
