"use client";

import { type ReactNode, useLayoutEffect, useState } from "react";
import { ErrorNotice, Notice } from "@/app/_components/notices.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { answerRecheckAction } from "@/app/_lib/actions.ts";
import { QueueRow, Shortcuts } from "../queue-parts.tsx";
import { focusRow, useQueueKeys } from "../use-queue-keys.ts";
import { type Answer, AnswerForm } from "./answer-form.tsx";

interface RecheckQueueProps {
  /** The commit that is shown, which every answer names. */
  commit: string | undefined;
  rows: { id: string; text: string; title: ReactNode; evidence: ReactNode }[];
  blank: ReactNode;
}

const shortcuts = { "J K": "move", H: "holds", W: "wrong", E: "correct or cite" };

export function RecheckQueue({ commit, rows: listed, blank }: RecheckQueueProps) {
  const { run, pending, error, refresh } = useAction();
  const [answered, setAnswered] = useState<{ ids: string[]; next?: string; outcome?: string }>({ ids: [] });
  const [asked, setAsked] = useState<string>();
  const [editing, setEditing] = useState<string>();
  const rows = listed.filter(({ id }) => !answered.ids.includes(id));
  const ids = rows.map(({ id }) => id);
  // In the same paint as the answered row leaves, or a quick next key would find no row in focus.
  useLayoutEffect(() => focusRow(answered.next), [answered]);

  function answer(id: string, request: Answer): void {
    if (pending) return;
    setAsked(id);
    run(
      () => answerRecheckAction(id, { ...request, ref: commit }),
      ({ fact, verification, pendingEdit }) => {
        const outcome = `“${fact}” is ${verification} for this code.${pendingEdit ? " Your change waits for approval." : ""}`;
        const next = ids[ids.indexOf(id) + 1] ?? ids[ids.indexOf(id) - 1];
        setAnswered((earlier) => ({ ids: [...earlier.ids, id], next, outcome }));
        refresh();
      },
    );
  }
  useQueueKeys(ids, {
    h: (id) => answer(id, { answer: "holds" }),
    w: (id) => answer(id, { answer: "wrong" }),
    e: setEditing,
  });

  return (
    <>
      {answered.outcome && !error && (
        <Notice tone="success" role="status">
          <span className="wrap-anywhere">{answered.outcome}</span>
        </Notice>
      )}
      <section aria-label="Re-check queue" className="box">
        {rows.length === 0 && blank}
        {rows.length > 0 && (
          <div className="box-header min-h-12 gap-x-3">
            <span className="mr-auto font-semibold">Most useful first</span>
            <Shortcuts keys={shortcuts} />
          </div>
        )}
        <ul className="divide-y">
          {rows.map(({ id, text, title, evidence }) => (
            <QueueRow key={id} id={id}>
              <div className="flex min-w-0 grow flex-col gap-2">
                <div className="flex flex-col justify-between gap-x-6 gap-y-2 md:flex-row md:items-start">
                  {title}
                  <div className="flex shrink-0 flex-wrap gap-2">
                    <button
                      type="button"
                      className="button button-primary"
                      disabled={pending}
                      onClick={() => answer(id, { answer: "holds" })}
                    >
                      Holds
                    </button>
                    <button
                      type="button"
                      className="button button-danger"
                      disabled={pending}
                      onClick={() => answer(id, { answer: "wrong" })}
                    >
                      Wrong
                    </button>
                    <button type="button" className="button" onClick={() => setEditing(id)}>
                      Correct or cite
                    </button>
                  </div>
                </div>
                {asked === id && !pending && <ErrorNotice message={error} />}
                {editing === id && (
                  <AnswerForm
                    text={text}
                    pending={pending}
                    onAnswer={(request) => answer(id, request)}
                    onClose={() => {
                      setEditing(undefined);
                      focusRow(id);
                    }}
                  />
                )}
                {evidence}
              </div>
            </QueueRow>
          ))}
        </ul>
      </section>
    </>
  );
}
