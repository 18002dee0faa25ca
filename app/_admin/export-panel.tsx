"use client";

import { DownloadIcon } from "@primer/octicons-react";
import { useEffect, useState } from "react";
import type { Kind } from "@/lib/domain/policy.ts";
import type { ScopeKey } from "@/lib/operations/entities/open-scope.ts";
import type { ExportView } from "@/lib/operations/exports/export.ts";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { getExportAction, requestExportAction } from "../_lib/actions.ts";
import { formatTime, plural } from "../_lib/format.ts";

const POLL_MS = 750;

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
  const earlier = initial.filter(
    (job) => job.kind === kind && job.user === (user ?? null) && !requested.some(({ id }) => id === job.id),
  );
  const jobs = [...requested, ...earlier];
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
      {jobs.length > 0 && (
        <ul aria-label={`Exports of ${kind}`} className="box divide-y">
          {jobs.map((job) => (
            <ExportRow key={job.id} initial={job} />
          ))}
        </ul>
      )}
    </div>
  );
}

/** Asks for a running export's progress until it ends or is refused. */
function useProgress(initial: ExportView) {
  const [job, setJob] = useState(initial);
  const [error, setError] = useState<string>();
  useEffect(() => {
    if (job.state !== "running") return;
    const timer = setTimeout(async () => {
      const outcome = await getExportAction(job.id).catch(() => null);
      if (outcome?.problem && outcome.problem.code !== "github_unavailable") setError(outcome.problem.message);
      // Without an answer, a copy makes the effect ask again.
      else setJob(outcome?.value ?? { ...job });
    }, POLL_MS);
    return () => clearTimeout(timer);
  }, [job]);
  return { job, error };
}

function ExportRow({ initial }: { initial: ExportView }) {
  const { job, error } = useProgress(initial);
  const total = plural(job.total, job.kind === "facts" ? "fact" : "preference");
  const summaries = {
    running: job.total > 0 ? `Gathering ${job.done.toLocaleString("en-US")} of ${total}` : "Starting",
    ready: `${total}, ready until ${formatTime(job.expiresAt)}`,
    failed: "This export failed. Request another.",
  };
  return (
    <li className="flex flex-wrap items-center justify-between gap-3 px-4 py-2">
      <div>
        <p role="status">{error ?? summaries[job.state]}</p>
        <p className="text-muted text-xs">Requested {formatTime(job.createdAt)}</p>
      </div>
      {job.state === "running" && !error && (
        <progress aria-label="Export progress" max={job.total || 1} value={job.total ? job.done : undefined} />
      )}
      {job.state === "ready" && (
        // Not a Link, whose prefetch would be audited as a download.
        <a className="button" href={`/exports/${job.id}/download`}>
          <DownloadIcon />
          Download
        </a>
      )}
    </li>
  );
}
