import { Fragment, useRef } from "react";
import { Link } from "@/app/_components/link.tsx";
import type { ImportSummary } from "@/lib/operations/transfer/import-events.ts";
import { ErrorNotice, Label, Notice } from "../_components/notices.tsx";
import { plural } from "../_lib/format.ts";
import { RecordList } from "./record-list.tsx";
import type { ImportStatus } from "./use-import.ts";

const count = (number: number) => number.toLocaleString("en-US");

export function ImportReport({ status, onImport }: { status: ImportStatus; onImport(): void }) {
  const { dryRun, formatName, encoding, summary, error, into } = status;
  // Listed once they stand still. After a lost connection they say what was stored.
  const records = summary || error ? status.records.toSorted((a, b) => a.line - b.line) : [];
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
          {dryRun ? "Preview" : summary || error ? "Result" : "Importing"}
        </h2>
        {formatName && (
          <div className="flex flex-wrap gap-2">
            <Label>{formatName}</Label>
            <Label>Encoding: {encoding}</Label>
          </div>
        )}
      </div>
      {into && (
        <p className="wrap-anywhere">
          Destination: <strong>{into}</strong>
        </p>
      )}
      <ErrorNotice message={error} />
      {!summary && !error && <Progress status={status} />}
      <div role="status">{summary && <Summary summary={summary} status={status} />}</div>
      {dryRun && summary && summary.created > 0 && (
        <button type="button" className="button button-primary self-start" onClick={startImport}>
          Import {plural(summary.created, "record")}
        </button>
      )}
      <RecordList
        key={`errors ${dryRun}`}
        title="Errors"
        records={records.filter(({ outcome }) => outcome === "failed")}
      />
      <RecordList
        key={`records ${dryRun}`}
        title="Records"
        records={records.filter(({ outcome }) => outcome !== "failed")}
      />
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

function Summary({ summary, status: { dryRun, records } }: { summary: ImportSummary; status: ImportStatus }) {
  const { created, suggested, reinforced, skipped, failed, rejected } = summary;
  if (rejected) {
    return (
      <Notice tone="danger">
        Nothing can be imported while the file has {plural(failed, "error")}. Correct it, and choose it again.
      </Notice>
    );
  }
  const [stored = 0, edited = 0, refused = 0] = ["stored", "edited", "rejected"].map(
    (wanted) => records.filter(({ cause }) => cause === wanted).length,
  );
  const other = skipped - stored - edited - refused;
  const destinations = [
    ...new Set(records.flatMap(({ repository }) => (repository === undefined ? [] : [repository]))),
  ];
  const sources = [...new Set(records.flatMap(({ from }) => from ?? []))];
  const counts = [
    `${count(created)} ${dryRun ? "to create" : "created"}`,
    suggested > 0 && `${count(suggested)} of them ${dryRun ? "to wait" : "waiting"} for approval`,
    `${count(stored + reinforced)} already stored`,
    edited > 0 && `${count(edited)} skipped as edited`,
    refused > 0 && `${count(refused)} skipped as rejected`,
    other > 0 && `${count(other)} skipped as no rule`,
    `${count(failed)} ${dryRun ? "would fail" : "failed"}`,
  ];
  return (
    <Notice tone={failed > 0 ? "attention" : dryRun ? "neutral" : "success"}>
      <p className="font-semibold">{counts.filter(Boolean).join(", ")}.</p>
      {destinations.length > 0 && (
        <p>
          {created === 0 ? "Nothing is new to " : dryRun ? "Nothing is stored yet. They go to " : "See them in "}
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
      {sources.length > 0 && (
        <p className="wrap-anywhere">
          The file has records of{" "}
          {sources.length > 3 ? `${count(sources.length)} other repositories` : sources.join(", ")}. Their citations are
          looked up in the destination.
        </p>
      )}
    </Notice>
  );
}
