import { Fragment, useRef } from "react";
import { Link } from "@/app/_components/link.tsx";
import type { ImportSummary, RecordResult } from "@/lib/operations/transfer/import-events.ts";
import { ErrorNotice, Label, Notice } from "../_components/notices.tsx";
import { StoredText } from "../_components/stored-text.tsx";
import { plural, stateNames } from "../_lib/format.ts";
import type { ImportStatus } from "./use-import.ts";

const count = (number: number) => number.toLocaleString("en-US");

export function ImportReport({ status, onImport }: { status: ImportStatus; onImport(): void }) {
  const { dryRun, formatName, encoding, summary, error, failures, records } = status;
  const heading = useRef<HTMLHeadingElement>(null);
  const startImport = () => {
    // The button is about to be removed, which would lose the keyboard focus.
    heading.current?.focus();
    onImport();
  };
  return (
    <section aria-labelledby="import-report" className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center justify-between gap-2 border-b pb-2">
        <h2 id="import-report" ref={heading} tabIndex={-1} className="text-xl outline-none">
          {dryRun ? "Preview" : summary ? "Result" : "Importing"}
        </h2>
        {formatName && (
          <div className="flex flex-wrap gap-2">
            <Label>{formatName}</Label>
            <Label>Encoding: {encoding}</Label>
          </div>
        )}
      </div>
      <ErrorNotice message={error} />
      {!summary && !error && <Progress status={status} />}
      <div role="status">{summary && <Summary summary={summary} status={status} />}</div>
      {dryRun && summary && summary.created > 0 && (
        <button type="button" className="button button-primary self-start" onClick={startImport}>
          Import {plural(summary.created, "record")}
        </button>
      )}
      <Records title="Errors" records={failures.toSorted((a, b) => a.line - b.line)} total={summary?.failed} />
      <Records title="Records" records={records} total={summary && status.done - summary.failed} />
    </section>
  );
}

function Progress({ status: { done, total, dryRun } }: { status: ImportStatus }) {
  return (
    <div className="flex flex-col gap-1">
      <progress aria-label="Progress" className="w-full" max={total ?? 1} value={total ? done : undefined} />
      <p className="text-muted">
        {total ? `${count(done)} of ${plural(total, "record")}.` : "Reading the file."}
        {!dryRun && " Leaving this page stops the import."}
      </p>
    </div>
  );
}

function Summary({ summary, status: { dryRun, destinations } }: { summary: ImportSummary; status: ImportStatus }) {
  const { created, suggested, reinforced, skipped, failed, rejected } = summary;
  if (rejected) {
    return (
      <Notice tone="danger">
        Nothing can be imported while the file has {plural(failed, "error")}. Correct it, and choose it again.
      </Notice>
    );
  }
  const counts = [
    `${count(created)} ${dryRun ? "to create" : "created"}`,
    suggested > 0 && `${count(suggested)} of them ${dryRun ? "to wait" : "waiting"} for approval`,
    `${count(skipped + reinforced)} already stored`,
    `${count(failed)} ${dryRun ? "would fail" : "failed"}`,
  ];
  return (
    <Notice tone={failed > 0 ? "attention" : dryRun ? "neutral" : "success"}>
      <p className="font-semibold">{counts.filter(Boolean).join(", ")}.</p>
      {destinations.length > 0 && (
        <p>
          {dryRun ? "Nothing is stored yet. They go to " : "See them in "}
          {destinations.map((repository, index) => (
            <Fragment key={repository}>
              {index > 0 && ", "}
              <Link href={repository ? `/repos/${repository}` : "/settings#preferences"} className="underline">
                {repository ?? "your preferences"}
              </Link>
            </Fragment>
          ))}
          .
        </p>
      )}
    </Notice>
  );
}

function Records({ title, records, total = 0 }: { title: string; records: ImportStatus["records"]; total?: number }) {
  if (records.length === 0) return null;
  return (
    <div className="box">
      <div className="box-header">
        <h3 className="font-semibold">{title}</h3>
        {total > records.length && (
          <span className="text-muted">
            The first {records.length} of {count(total)}
          </span>
        )}
      </div>
      <ul aria-label={title} className="divide-y">
        {records.map((record) => (
          <li key={record.key} className="flex gap-3 px-4 py-2">
            <span className="min-w-14 shrink-0 text-muted tabular-nums">Line {record.line}</span>
            <RecordText record={record} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function RecordText({ record: { outcome, fact, detail, state } }: { record: RecordResult }) {
  if (!fact) return <p className="wrap-anywhere min-w-0">{detail}</p>;
  const isNew = outcome === "created";
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <StoredText text={fact} />
      <p className="flex flex-wrap items-center gap-x-2 text-muted text-xs">
        <Label>{isNew && state ? stateNames[state] : "Already stored"}</Label>
        {isNew && detail}
      </p>
    </div>
  );
}
