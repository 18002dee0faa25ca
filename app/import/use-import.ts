import { useEffect, useRef, useState } from "react";
import { importTooLarge, limits } from "@/lib/domain/limits.ts";
import type { ImportEvent, ImportSummary, RecordResult } from "@/lib/operations/transfer/import-events.ts";
import { labelFields } from "../_lib/field-labels.ts";
import { type Query, withQuery } from "../_lib/links.ts";

/** `key` tells apart the records of one line. */
export type ListedRecord = RecordResult & { key: number };

export interface ImportStatus {
  dryRun: boolean;
  formatName?: string;
  encoding?: string;
  done: number;
  total?: number;
  /** The repository that every record goes to. */
  into?: string;
  /** It only grows, and is shared between renders, since it may hold 200,000. */
  records: ListedRecord[];
  summary?: ImportSummary;
  error?: string;
}

/** One preview or import at a time. Starting another, or leaving the page, stops it. */
export function useImport() {
  const [status, setStatus] = useState<ImportStatus>();
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(), []);

  function reset(): void {
    current.current?.abort();
    setStatus(undefined);
  }

  /** Returns whether it ran to its end. */
  async function start(file: File, query: Query, dryRun: boolean): Promise<boolean> {
    current.current?.abort();
    current.current = new AbortController();
    const { signal } = current.current;
    const latest: ImportStatus = { dryRun, done: 0, records: [] };
    const show = () => signal.aborted || setStatus({ ...latest });
    show();
    try {
      if (file.size > limits.importBytes) {
        latest.error = importTooLarge().message;
        return false;
      }
      const url = withQuery("/import/upload", { ...query, dryRun: `${dryRun}` });
      const response = await fetch(url, { method: "POST", body: file, signal });
      if (!response.ok) latest.error = labelFields((await response.json()).detail).message;
      else {
        for await (const events of eventsOf(response)) {
          for (const event of events) take(latest, event);
          show();
        }
      }
    } catch {
      // Reported below, like a response that ends too early.
    } finally {
      if (!latest.summary) {
        latest.error ??= "The connection was lost, or the file has changed. Choose it again: nothing is stored twice.";
      }
      show();
    }
    return latest.summary !== undefined;
  }

  return { status, start, reset };
}

async function* eventsOf(response: Response): AsyncGenerator<ImportEvent[]> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    yield lines.map((line) => JSON.parse(line));
  }
}

function take(status: ImportStatus, event: ImportEvent): void {
  if (event.type === "start") {
    const { formatName, encoding, total, into } = event;
    Object.assign(status, { formatName, encoding, total, into });
  } else if (event.type === "progress") status.done = event.done;
  else if (event.type === "done") status.summary = event;
  else status.records.push({ ...event, key: status.records.length });
}
