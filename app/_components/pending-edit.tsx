import type { MemoryView } from "@/lib/domain/memory.ts";
import { DecisionButtons } from "./decision-buttons.tsx";
import { EditDiff } from "./edit-diff.tsx";

export function PendingEdit({ memory, ...rest }: { memory: MemoryView; mayApprove?: boolean; gitRef?: string }) {
  const { id, revision, pendingEdit, state } = memory;
  if (!pendingEdit) return null;
  const added = pendingEdit.replaces.filter((other) => !memory.replaces.includes(other));
  return (
    <section aria-label="Pending edit" className="box flex flex-col gap-3 bg-canvas px-4 py-3">
      <p>
        <strong>An edit by {pendingEdit.editedBy} waits for approval.</strong>{" "}
        {state === "active" ? "Until then, agents get the approved version." : "Approving it makes this active again."}
      </p>
      <EditDiff approved={memory} proposed={pendingEdit} />
      {added.map((other) => (
        <a key={other} className="link" href={memory.url.replace(id, other)}>
          Open the memory that it would replace
        </a>
      ))}
      <DecisionButtons id={id} revision={revision} isEdit {...rest} />
    </section>
  );
}
