"use client";

import { useRef } from "react";
import { ActionForm } from "@/app/_components/action-form.tsx";
import { ConfirmDialog } from "@/app/_components/confirmed-button.tsx";
import { Input, TextArea } from "@/app/_components/field.tsx";
import { ErrorNotice } from "@/app/_components/notices.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { editMemoryAction } from "@/app/_lib/actions.ts";
import { formatPlace } from "@/lib/domain/citation.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";

interface RepairProps {
  memory: MemoryView;
  gitRef: string;
}

export const unanchoring = {
  question: "Stop citing this code?",
  consequence:
    "Ibid will no longer check the fact against it. A fact that cites no code is recalled on every branch, true or not.",
  answer: "Stop citing it",
};

function useRepair({ memory, gitRef }: RepairProps) {
  const { run, ...state } = useAction();
  const repair = (changes: object) =>
    run(() => editMemoryAction(memory.id, { ...changes, ref: gitRef, revision: memory.revision }));
  return { repair, ...state };
}

export function CorrectionForm(props: RepairProps) {
  const { repair, pending, error } = useRepair(props);
  return (
    <ActionForm
      draft="correction"
      className="box flex flex-col gap-3 px-4 py-3"
      onSubmit={(fields) => repair({ fact: fields.get("fact") })}
    >
      <TextArea
        label="Correct the fact"
        hint="It is verified again once its words agree with the cited code. If it is still true as it is, re-anchor it below."
        name="fact"
        rows={2}
        required
        defaultValue={props.memory.fact}
      />
      <ErrorNotice message={error} />
      <button type="submit" className="button button-primary self-start" disabled={pending}>
        Save correction
      </button>
    </ActionForm>
  );
}

/** Points one changed or missing citation at the code that now shows the fact, and leaves the others as they are. */
export function ReanchorForm({ position, ...props }: RepairProps & { position: number }) {
  const { repair, pending, error } = useRepair(props);
  const dialog = useRef<HTMLDialogElement>(null);
  const { citations } = props.memory;
  const citation = citations[position];
  if (citation?.type !== "file" || (citation.status !== "changed" && citation.status !== "gone")) return null;
  const replacedBy = (...places: unknown[]) =>
    citations.flatMap((_, index) => (index === position ? places : [{ type: "kept", position: index }]));
  const isLastCode = citations.filter(({ type }) => type === "file").length === 1;
  const drop = () => (isLastCode ? dialog.current?.showModal() : repair({ citations: replacedBy() }));
  const suggestion =
    citation.status === "changed" && !citation.sensitive
      ? formatPlace(citation.path, citation.lineStart, citation.lineEnd)
      : "";
  return (
    <>
      <ActionForm
        draft={`citation ${position}`}
        className="flex flex-col gap-3 rounded-b-md bg-subtle px-4 py-3"
        onSubmit={(fields) => repair({ citations: replacedBy(fields.get("place")) })}
      >
        <Input
          label="Re-anchor to"
          hint={`A place on ${props.gitRef}. You vouch that the code there shows the fact as it is worded.`}
          className="font-mono text-xs"
          name="place"
          required
          placeholder="src/http.ts:10-14"
          defaultValue={suggestion}
        />
        <ErrorNotice message={error} />
        <div className="flex flex-wrap gap-2">
          <button type="submit" className="button" disabled={pending}>
            Re-anchor
          </button>
          {citations.length > 1 && (
            <button type="button" className="button" disabled={pending} onClick={drop}>
              Drop this citation
            </button>
          )}
        </div>
      </ActionForm>
      <ConfirmDialog
        ref={dialog}
        {...unanchoring}
        onConfirm={() => repair({ citations: replacedBy(), unanchor: true })}
      />
    </>
  );
}
