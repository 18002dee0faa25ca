import { useRef, useState } from "react";
import { Label } from "../_components/notices.tsx";
import { StoredText } from "../_components/stored-text.tsx";
import { stateNames } from "../_lib/format.ts";
import type { ListedRecord } from "./use-import.ts";

const PAGE_SIZE = 50;

const causeNames = { stored: "Already stored", edited: "Edited", rejected: "Rejected" };

function labelOf({ outcome, state, cause }: ListedRecord): string {
  if (outcome === "created" && state) return stateNames[state];
  if (outcome === "reinforced") return causeNames.stored;
  return cause ? causeNames[cause] : "Skipped";
}

/** Every record, a page at a time. */
export function RecordList({ title, records }: { title: string; records: ListedRecord[] }) {
  return records.length > 0 && <Pages title={title} records={records} />;
}

function Pages({ title, records }: { title: string; records: ListedRecord[] }) {
  const [search, setSearch] = useState("");
  const [label, setLabel] = useState("");
  const [page, setPage] = useState(0);
  const heading = useRef<HTMLHeadingElement>(null);
  const labels = [...new Set(records.map(labelOf))];
  const words = search.trim().toLowerCase();
  const matches = records.filter(
    (record) =>
      (!label || labelOf(record) === label) &&
      (!words || `line ${record.line} ${record.fact ?? ""} ${record.detail ?? ""}`.toLowerCase().includes(words)),
  );
  const start = page * PAGE_SIZE;
  const shown = matches.slice(start, start + PAGE_SIZE);
  const [first, last, total] = [start + 1, start + shown.length, matches.length].map((n) => n.toLocaleString("en-US"));
  const turnTo = (next: number) => {
    setPage(next);
    heading.current?.focus();
  };
  return (
    <div className="box">
      <div className="box-header flex-wrap">
        <h3 ref={heading} tabIndex={-1} className="font-semibold outline-none">
          {title}
        </h3>
        <span aria-live="polite" className="mr-auto text-muted">
          {shown.length > 0 ? `${first}–${last} of ${total}` : "None matches"}
        </span>
        <div className="flex max-w-full gap-2" onChange={() => setPage(0)}>
          {records.length > PAGE_SIZE && (
            <input
              type="search"
              aria-label={`Search ${title.toLowerCase()}`}
              placeholder="Search"
              className="control w-40 min-w-0"
              value={search}
              onChange={({ target }) => setSearch(target.value)}
            />
          )}
          {labels.length > 1 && (
            <select
              aria-label="Outcome"
              className="control"
              value={label}
              onChange={({ target }) => setLabel(target.value)}
            >
              <option value="">All outcomes</option>
              {labels.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </div>
      </div>
      <ul aria-label={title} className="divide-y">
        {shown.map((record) => (
          <li key={record.key} className="flex gap-3 px-4 py-2">
            <span className="min-w-14 shrink-0 text-muted tabular-nums">Line {record.line}</span>
            <RecordText record={record} />
          </li>
        ))}
      </ul>
      {matches.length > PAGE_SIZE && (
        <nav aria-label={`Pages of ${title.toLowerCase()}`} className="flex justify-center gap-2 border-t p-2">
          <button type="button" className="button" disabled={page === 0} onClick={() => turnTo(page - 1)}>
            Previous
          </button>
          <button
            type="button"
            className="button"
            disabled={start + PAGE_SIZE >= matches.length}
            onClick={() => turnTo(page + 1)}
          >
            Next
          </button>
        </nav>
      )}
    </div>
  );
}

function RecordText({ record }: { record: ListedRecord }) {
  const { fact, detail, cause, repository, from } = record;
  if (!fact) return <p className="wrap-anywhere min-w-0">{detail}</p>;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <StoredText text={fact} />
      <p className="wrap-anywhere flex flex-wrap items-center gap-x-2 text-muted text-xs">
        <Label>{labelOf(record)}</Label>
        <span>{from ? `From ${from} to ${repository}` : (repository ?? "Your preferences")}</span>
        {cause !== "stored" && detail}
      </p>
    </div>
  );
}
