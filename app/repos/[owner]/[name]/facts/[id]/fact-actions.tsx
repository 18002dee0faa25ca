"use client";

import { CheckIcon, PencilIcon, TrashIcon } from "@primer/octicons-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { ConfirmedButton } from "@/app/_components/confirmed-button.tsx";
import { Link } from "@/app/_components/link.tsx";
import { ErrorNotice, Notice } from "@/app/_components/notices.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { confirmMemoryAction, deleteSelectedFactsAction } from "@/app/_lib/actions.ts";
import { formatDate } from "@/app/_lib/format.ts";
import { factPath, type Query, type RepositoryName, repositoryPath, withQuery } from "@/app/_lib/links.ts";
import { RestoreWarning, tellingRestored } from "@/app/_shared-settings/restored.tsx";
import type { MemoryView } from "@/lib/domain/memory.ts";

// One operation does all three.
const verbs = {
  active: ["Confirm", "Confirmed"],
  suggested: ["Approve", "Approved"],
  hidden: ["Restore", "Restored"],
  superseded: ["Restore", "Restored"],
};

interface FactActionsProps {
  fact: MemoryView;
  /** Other branches get an earlier wording of it. */
  hasBranchWordings: boolean;
  repository: RepositoryName;
  /** The branch, and the filters of the list that led here. */
  query: Query;
  /** What stands at the start of the bar. */
  children: ReactNode;
}

export function FactActions({ fact, hasBranchWordings, repository, query, children }: FactActionsProps) {
  const listPath = withQuery(repositoryPath(repository), query);
  const { run, pending, error } = useAction();
  const [outcome, setOutcome] = useState<string>();
  const router = useRouter();
  const [verb, done] = verbs[fact.state];
  const obstacle =
    (fact.holdsSecret && "Edit the credential out first") ||
    (fact.pendingEdit && "Approve or reject its pending edit first") ||
    (fact.verification === "stale" && "A stale fact must be corrected first");
  const confirm = () =>
    run(
      () => confirmMemoryAction(fact.id, { ref: query.ref, revision: fact.revision }),
      (memory) => {
        setOutcome(`${done}. It is now kept until ${formatDate(memory.expiresAt)}.`);
        router.refresh();
      },
    );
  const holder = { type: "repository", name: `${repository.owner}/${repository.name}` } as const;
  const remove = () =>
    run(
      () => tellingRestored(holder, [fact.id], () => deleteSelectedFactsAction(holder.name, { ids: [fact.id] })),
      () => router.replace(listPath),
    );
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <div className="flex items-center gap-3">{children}</div>
        <div className="flex gap-2">
          <button
            type="button"
            className="button button-primary"
            disabled={pending || Boolean(obstacle)}
            title={obstacle || "Vouch for this fact at this commit"}
            onClick={confirm}
          >
            <CheckIcon />
            {verb}
          </button>
          <Link href={withQuery(`${factPath(repository, fact.id)}/edit`, query)} className="button">
            <PencilIcon />
            Edit
          </Link>
          <ConfirmedButton
            question="Delete this fact?"
            consequence={
              hasBranchWordings
                ? "No agent will get it again, nor the earlier wording that other branches get. To keep that, go back to it instead."
                : "No agent will get it again. This cannot be undone."
            }
            warning={fact.replaces.length > 0 && <RestoreWarning of={holder} ids={[fact.id]} />}
            answer="Delete fact"
            disabled={pending}
            onConfirm={remove}
          >
            <TrashIcon />
            Delete
          </ConfirmedButton>
        </div>
      </div>
      <ErrorNotice message={error} />
      {outcome && !error && (
        <Notice tone="success" role="status">
          {outcome}
        </Notice>
      )}
    </>
  );
}
