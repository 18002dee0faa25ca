"use client";

import { type ReactNode, useState } from "react";
import { ErrorNotice } from "@/app/_components/notices.tsx";
import { useOutcome } from "@/app/_components/use-outcome.ts";
import { answerRecheckAction } from "@/app/_lib/actions.ts";
import { QueueOutcome, QueueRow, Shortcuts } from "../queue-parts.tsx";
import { useQueueKeys } from "../use-queue-keys.ts";
import { useQueueRows } from "../use-queue-rows.ts";
import { type Answer, AnswerForm } from "./answer-form.tsx";

interface RecheckQueueProps {
  /** The commit that is shown, which every answer names. */
  commit: string | undefined;
  rows: { id: string; text: string; title: ReactNode; evidence: ReactNode }[];
  blank: ReactNode;
}

const shortcuts = { "J K": "move", H: "holds", W: "wrong", E: "correct or cite" };

export function RecheckQueue({ commit, rows: listed, blank }: RecheckQueueProps) {
  const [answered, setAnswered] = useState<string[]>([]);
  const [outcome, tell] = useOutcome("rechecks");
  const queue = useQueueRows(listed.filter(({ id }) => !answered.includes(id)));
  const { rows } = queue;
  const ids = rows.map(({ id }) => id);

  function send(id: string, request: Answer): void {
    queue.act(
      [id],
      () => answerRecheckAction(id, { ...request, ref: commit }),
      ({ fact, verification, pendingEdit }) => {
        tell(`“${fact}” is ${verification} for this code.${pendingEdit ? " Your change waits for approval." : ""}`);
        setAnswered((earlier) => [...earlier, id]);
        queue.close(id, { focus: false });
      },
    );
  }
  function answer(id: string, request: Answer): void {
    if (queue.isOpen(id)) queue.setError(id, "Save or cancel your correction first.");
    else send(id, request);
  }
  useQueueKeys(ids, {
    h: (id) => answer(id, { answer: "holds" }),
    w: (id) => answer(id, { answer: "wrong" }),
    e: queue.open,
  });

  return (
    <>
      <QueueOutcome text={outcome} />
      <section aria-label="Re-check queue" className="box">
        {rows.length === 0 && (listed.length === 0 ? blank : <p className="px-4 py-3 text-muted">Loading…</p>)}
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
                      aria-disabled={queue.isBusy(id)}
                      onClick={() => answer(id, { answer: "holds" })}
                    >
                      Holds
                    </button>
                    <button
                      type="button"
                      className="button button-danger"
                      aria-disabled={queue.isBusy(id)}
                      onClick={() => answer(id, { answer: "wrong" })}
                    >
                      Wrong
                    </button>
                    <button type="button" className="button" onClick={() => queue.open(id)}>
                      Correct or cite
                    </button>
                  </div>
                </div>
                <ErrorNotice message={queue.errors[id]} />
                {queue.isOpen(id) && (
                  <AnswerForm
                    id={id}
                    text={text}
                    pending={queue.isBusy(id)}
                    onAnswer={(request) => send(id, request)}
                    onClose={() => queue.close(id)}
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
