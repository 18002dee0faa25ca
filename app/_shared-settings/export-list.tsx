"use client";

import { DownloadIcon } from "@primer/octicons-react";
import { useEffect, useState } from "react";
import type { ExportView } from "@/lib/operations/transfer/export.ts";
import { getExportAction } from "../_lib/actions.ts";
import { formatTime, plural } from "../_lib/format.ts";

const POLL_MS = 750;

/** Polls a running export until it ends or the request is refused. */
function useProgress(given: ExportView) {
  const [polled, setPolled] = useState(given);
  const [error, setError] = useState<string>();
  // Once it has finished, prefer the page's data, which reflects later deletes.
  const job = given.state === "running" ? polled : given;
  useEffect(() => {
    if (job.state !== "running") return;
    const timer = setTimeout(async () => {
      const outcome = await getExportAction(job.id).catch(() => null);
      if (outcome?.problem && outcome.problem.code !== "github_unavailable") setError(outcome.problem.message);
      // After a network error, a new object makes the effect poll again.
      else setPolled(outcome?.value ?? { ...job });
    }, POLL_MS);
    return () => clearTimeout(timer);
  }, [job]);
  return { job, error };
}

function summaryOf({ state, kind, done, total, expiresAt }: ExportView): string {
  const amount = (count: number) => plural(count, kind === "facts" ? "fact" : "preference");
  if (state === "failed") return "This export failed. Request another.";
  if (state === "running")
    return total > 0 ? `Gathering ${done.toLocaleString("en-US")} of ${amount(total)}` : "Starting";
  if (done === 0) return `There were no ${kind} to export.`;
  if (total === 0) return `Nothing is left of its ${amount(done)}: deleted or expired since.`;
  const held = total < done ? `${total.toLocaleString("en-US")} of ${amount(done)} left` : amount(total);
  return `${held}, ready until ${formatTime(expiresAt)}`;
}

export function ExportList({ label, jobs }: { label: string; jobs: ExportView[] }) {
  return (
    <ul aria-label={label} className="box divide-y">
      {jobs.map((job) => (
        <ExportRow key={job.id} job={job} />
      ))}
    </ul>
  );
}

function ExportRow({ job: given }: { job: ExportView }) {
  const { job, error } = useProgress(given);
  return (
    <li className="flex flex-wrap items-center justify-between gap-3 px-4 py-2">
      <div>
        <p role="status">{error ?? summaryOf(job)}</p>
        <p className="text-muted text-xs">
          Requested {formatTime(job.createdAt)}
          {job.user && `, of ${job.user} only`}
        </p>
      </div>
      {job.state === "running" && !error && (
        <progress aria-label="Export progress" max={job.total || 1} value={job.total ? job.done : undefined} />
      )}
      {job.state === "ready" && job.total > 0 && (
        // Not a Link, whose prefetch would be audited as a download.
        <a className="button" href={`/exports/${job.id}/download`}>
          <DownloadIcon />
          Download
        </a>
      )}
    </li>
  );
}
