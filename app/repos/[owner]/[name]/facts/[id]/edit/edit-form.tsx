"use client";

import { useRouter } from "next/navigation";
import { useRef } from "react";
import { ActionForm } from "@/app/_components/action-form.tsx";
import { ConfirmDialog } from "@/app/_components/confirmed-button.tsx";
import { writeDraft } from "@/app/_components/draft-store.ts";
import { citationLine } from "@/app/_components/edit-diff.tsx";
import { Input, TextArea } from "@/app/_components/field.tsx";
import { Link } from "@/app/_components/link.tsx";
import { ErrorNotice } from "@/app/_components/notices.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { draftKey } from "@/app/_components/use-typed-text.ts";
import { editMemoryAction } from "@/app/_lib/actions.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";
import { unanchoring } from "../repair-forms.tsx";

const forgetDraft = () => writeDraft(draftKey("edit"), undefined);

const linesOf = (text: string) => text.split("\n").filter((line) => line.trim() !== "");

export function EditForm({ memory, gitRef, factPath }: { memory: MemoryView; gitRef: string; factPath: string }) {
  const { run, pending, error } = useAction();
  const router = useRouter();
  const dialog = useRef<HTMLDialogElement>(null);
  const refused = useRef({});
  const initial = {
    fact: memory.fact,
    subject: memory.subject,
    reason: memory.reason,
    paths: memory.paths.join("\n"),
    citations: memory.citations.map(citationLine).join("\n"),
  };

  function save(form: FormData) {
    const changes: Record<string, unknown> = {};
    for (const [name, before] of Object.entries(initial)) {
      const value = `${form.get(name)}`.replaceAll("\r\n", "\n");
      if (value !== before) changes[name] = value;
    }
    if (Object.keys(changes).length === 0) return router.push(factPath);
    if (typeof changes.paths === "string") changes.paths = linesOf(changes.paths);
    if (typeof changes.citations === "string") {
      // A line that was left alone keeps its anchors. Sent as text it would be anchored afresh, which vouches for it.
      const known = memory.citations.map(citationLine);
      changes.citations = linesOf(changes.citations).map((line) =>
        known.includes(line) ? { type: "kept", position: known.indexOf(line) } : line,
      );
    }
    submit(changes);
  }

  function submit(changes: Record<string, unknown>) {
    const send = async () => {
      const outcome = await editMemoryAction(memory.id, { ...changes, ref: gitRef, revision: memory.revision });
      // Only the server can tell a place in the code from words.
      if (outcome.problem?.code === "citation_required" && !changes.unanchor) {
        refused.current = changes;
        dialog.current?.showModal();
      }
      return outcome;
    };
    run(send, () => {
      forgetDraft();
      router.push(factPath);
    });
  }

  return (
    <>
      <ActionForm draft="edit" className="flex flex-col gap-4" onSubmit={save}>
        <TextArea
          label="Fact"
          hint="One statement that stands alone, of up to 1,000 characters."
          name="fact"
          rows={3}
          required
          defaultValue={initial.fact}
        />
        <TextArea
          label="Citations"
          hint={`One a line, such as src/http.ts:10-14. Lines that you add or change are looked up on ${gitRef}.`}
          className="font-mono text-xs"
          name="citations"
          rows={4}
          required
          defaultValue={initial.citations}
        />
        <Input label="Subject" name="subject" required defaultValue={initial.subject} />
        <TextArea
          label="Reason"
          hint="Why it is so, or why it matters."
          name="reason"
          rows={2}
          defaultValue={initial.reason}
        />
        <TextArea
          label="Applies to"
          hint="Globs, one a line, such as src/jobs/**. Leave it empty for the whole repository."
          name="paths"
          rows={2}
          defaultValue={initial.paths}
        />
        <ErrorNotice message={error} />
        <div className="flex gap-2">
          <button type="submit" className="button button-primary" disabled={pending}>
            Save
          </button>
          <Link href={factPath} className="button" onClick={forgetDraft}>
            Cancel
          </Link>
        </div>
      </ActionForm>
      <ConfirmDialog ref={dialog} {...unanchoring} onConfirm={() => submit({ ...refused.current, unanchor: true })} />
    </>
  );
}
