"use client";

import { useState } from "react";
import type { Kind } from "@/lib/domain/policy.ts";
import type { ScopeKey } from "@/lib/operations/repositories/open-scope.ts";
import type { ExportView } from "@/lib/operations/transfer/export.ts";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { requestExportAction } from "../_lib/actions.ts";
import { ExportList } from "./export-list.tsx";

interface ExportPanelProps {
  scope: ScopeKey;
  kind: Kind;
  /** Only this person's. */
  user?: string;
  initial: ExportView[];
}

export function ExportPanel({ scope, kind, user, initial }: ExportPanelProps) {
  const { run, pending, error } = useAction();
  const [requested, setRequested] = useState<ExportView[]>([]);
  const listed = initial.filter((job) => job.kind === kind && job.user?.toLowerCase() === user?.toLowerCase());
  const jobs = [...requested.filter((job) => !listed.some(({ id }) => id === job.id)), ...listed];
  const request = () =>
    run(
      () => requestExportAction(scope, { kind, user }),
      (job) => setRequested((others) => [job, ...others]),
    );
  return (
    <div className="flex flex-col gap-3">
      <button type="button" className="button max-w-full self-start" disabled={pending} onClick={request}>
        <span className="truncate">Export {user ? `${user}'s ${kind}` : kind}</span>
      </button>
      <ErrorNotice message={error} />
      {jobs.length > 0 && <ExportList label={`Exports of ${kind}`} jobs={jobs} />}
    </div>
  );
}
