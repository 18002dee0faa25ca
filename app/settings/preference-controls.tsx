"use client";

import { type ReactNode, useState } from "react";
import type { MemoryView } from "@/lib/domain/memory.ts";
import { ConfirmedButton } from "../_components/confirmed-button.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { PendingEdit } from "../_components/pending-edit.tsx";
import { useAction } from "../_components/use-action.ts";
import { useReopenDraft } from "../_components/use-typed-text.ts";
import { confirmMemoryAction, deleteMemoryAction } from "../_lib/actions.ts";
import { RestoreWarning, tellingRestored } from "../_shared-settings/restored.tsx";
import { PreferenceEditor } from "./preference-editor.tsx";

interface PreferenceControlsProps {
  memory: MemoryView;
  /** False while policy has preferences off, when they can only be deleted. */
  changeable: boolean;
  children: ReactNode;
}

const own = { type: "user" } as const;

/** A preference with its buttons, or the form that edits it in place. */
export function PreferenceControls({ memory, changeable, children }: PreferenceControlsProps) {
  const [editor, setEditor] = useState<"open" | "closed">();
  const { run, pending, error } = useAction();
  const confirm = () => run(() => confirmMemoryAction(memory.id, { revision: memory.revision }));
  useReopenDraft(`preference ${memory.id}`, () => changeable && setEditor("open"));
  if (editor === "open") return <PreferenceEditor memory={memory} onClose={() => setEditor("closed")} />;
  return (
    <div className="flex min-w-0 grow flex-col gap-2">
      <div className="flex flex-col items-start gap-x-4 gap-y-2 lg:flex-row">
        {children}
        <div className="flex gap-2">
          {changeable && memory.state !== "active" && !memory.pendingEdit && !memory.holdsSecret && (
            <button type="button" className="button button-primary" disabled={pending} onClick={confirm}>
              {memory.state === "suggested" ? "Approve" : "Restore"}
            </button>
          )}
          {changeable && (
            // biome-ignore lint/a11y/noAutofocus: only to give the focus back when the editor closes
            <button type="button" className="button" autoFocus={editor === "closed"} onClick={() => setEditor("open")}>
              Edit
            </button>
          )}
          <ConfirmedButton
            question="Delete this preference?"
            consequence="No agent will get it again. This cannot be undone."
            warning={memory.replaces.length > 0 && <RestoreWarning of={own} ids={[memory.id]} />}
            answer="Delete preference"
            disabled={pending}
            onConfirm={() => run(() => tellingRestored(own, [memory.id], () => deleteMemoryAction(memory.id)))}
          >
            Delete
          </ConfirmedButton>
        </div>
      </div>
      {changeable && <PendingEdit memory={memory} />}
      <ErrorNotice message={error} />
    </div>
  );
}
