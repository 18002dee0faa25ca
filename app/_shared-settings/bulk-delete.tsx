"use client";

import { useId, useRef, useState } from "react";
import type { ResultOf } from "@/app/_lib/runtime.ts";
import type { Kind } from "@/lib/domain/policy.ts";
import type { HolderCounts } from "@/lib/operations/admin/delete-owned.ts";
import type { ScopeKey } from "@/lib/operations/repositories/open-scope.ts";
import { ActionForm } from "../_components/action-form.tsx";
import { eraseDraftsOf } from "../_components/draft-store.ts";
import { Input } from "../_components/field.tsx";
import { ErrorNotice, Notice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { deleteOwnedAction, previewDeletionAction } from "../_lib/actions.ts";
import { plural } from "../_lib/format.ts";
import { WaitingExports } from "./waiting-exports.tsx";

type Preview = ResultOf<"previewDeletion">;

type Deleted = ResultOf<"deleteOwned">;

interface BulkDeleteProps {
  scope: ScopeKey;
  kind: Kind;
  /** Only this person's, in an organization or an enterprise. */
  user?: string;
  label: string;
}

export function BulkDelete({ scope, kind, user, label }: BulkDeleteProps) {
  const counting = useAction();
  const deleting = useAction();
  const [preview, setPreview] = useState<Preview>();
  const [typed, setTyped] = useState("");
  const [deleted, setDeleted] = useState<Deleted>();
  const [isOutdated, setOutdated] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const noun = kind === "facts" ? "fact" : "preference";
  const amount = (memories: number, notes = 0) =>
    [(memories > 0 || notes === 0) && plural(memories, noun), notes > 0 && plural(notes, "note")]
      .filter(Boolean)
      .join(" and ");
  const toDelete = preview && preview.memories + preview.notes > 0 && amount(preview.memories, preview.notes);
  const confirmed = typed.trim().toLowerCase() === preview?.name.toLowerCase();

  function count() {
    setPreview(undefined);
    setTyped("");
    counting.run(() => previewDeletionAction(scope, kind, { user }), setPreview);
  }

  function open() {
    setDeleted(undefined);
    setOutdated(false);
    dialog.current?.showModal();
    count();
  }

  function submit() {
    if (!preview) return;
    const { at, memories, notes } = preview;
    deleting.run(
      () => deleteOwnedAction(scope, kind, { user, previewed: { at, memories, notes } }),
      (answer) => {
        dialog.current?.close();
        if (scope.type === "user") eraseDraftsOf([" preference "]);
        if (scope.type === "repository") eraseDraftsOf([`/repos/${scope.name}/facts/`]);
        setDeleted(answer);
        setPreview(undefined);
        // Whoever means to erase everything must learn of what was stored meanwhile.
        counting.run(() => previewDeletionAction(scope, kind, { user }), setPreview);
        deleting.refresh();
      },
      () => {
        setOutdated(true);
        count();
      },
    );
  }

  return (
    <div className="flex flex-col gap-3">
      <button type="button" className="button button-danger max-w-full self-start" onClick={open}>
        <span className="truncate">{label}</span>
      </button>
      {deleted !== undefined && (
        <Notice tone="success" role="status">
          Deleted {amount(deleted.deleted, deleted.deletedNotes)}.
          {toDelete && ` Kept ${toDelete}, stored since the preview.`}
        </Notice>
      )}
      <dialog ref={dialog} aria-labelledby={titleId} className="dialog w-md">
        <ActionForm className="flex flex-col gap-3" onSubmit={submit}>
          <h2 id={titleId} className="wrap-anywhere font-semibold text-base">
            {label}
          </h2>
          {isOutdated && (
            <Notice tone="attention" role="alert">
              Nothing was deleted, because there is now more than you were shown. Check the new figures.
            </Notice>
          )}
          <p role="status">
            {counting.pending && "Counting…"}
            {toDelete === false && `There are no ${kind} to delete.`}
            {toDelete && `This deletes ${toDelete} for good. It cannot be undone.`}
          </p>
          {toDelete && !deleted && (
            <>
              {preview.wordings > 0 && (
                <p>That includes {plural(preview.wordings, "earlier wording")} of their facts that others wrote.</p>
              )}
              <WaitingExports scope={scope} kind={kind} user={user} />
              {scope.type !== "user" && <Affected title="People" counts={preview.people} />}
              <Affected title="Notes of" counts={preview.noteHolders} />
              {scope.type !== "repository" && <Affected title="Repositories" counts={preview.repositories} />}
              <Input
                label={`To confirm, type ${preview.name}`}
                autoComplete="off"
                value={typed}
                onChange={(e) => setTyped(e.target.value)}
              />
            </>
          )}
          <ErrorNotice message={counting.error ?? deleting.error} />
          <div className="flex flex-wrap justify-end gap-2">
            <button type="button" className="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            {toDelete && (
              <button type="submit" className="button button-danger" disabled={!confirmed || deleting.pending}>
                Delete {toDelete}
              </button>
            )}
          </div>
        </ActionForm>
      </dialog>
    </div>
  );
}

function Affected({ title, counts: { count, largest } }: { title: string; counts: HolderCounts }) {
  if (count === 0) return null;
  const named = largest.map(({ name, memories }) => `${name} (${memories.toLocaleString("en-US")})`).join(", ");
  return (
    <p className="wrap-anywhere">
      <strong>{title}:</strong> {named}
      {count > largest.length && ` and ${(count - largest.length).toLocaleString("en-US")} more`}
    </p>
  );
}
