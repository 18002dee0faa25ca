import { z } from "zod";
import { IbidError } from "../../base/errors.ts";
import { inSlices, inTurn } from "../../base/work.ts";
import { type Actor, refuseReadOnly } from "../../domain/access.ts";
import { repositoryName } from "../../domain/fields.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { readImportFile } from "../../formats/read-file.ts";
import { type Entry, formatNames, type ImportRecord, isFlaw } from "../../formats/record.ts";
import type { Context } from "../context.ts";
import { type Download, streamOf, toJsonLines } from "../download.ts";
import { destinationsOf } from "./import-destinations.ts";
import type { ImportEvent, ImportSummary } from "./import-events.ts";
import { type ImportRun, importRecord } from "./import-record.ts";
import { inStoringOrder } from "./storing-order.ts";

const REPORT_EVERY_MS = 100;

const flag = z.union([z.boolean(), z.stringbool()], "must be true or false").default(false);

/** Strict, or a misspelled `dryRun` would store everything. */
export const importRequest = z
  .strictObject({
    repository: repositoryName.optional().describe("For formats that name none."),
    encoding: z.string().max(40).optional(),
    me: flag.describe("Records that name no repository are your preferences."),
    dryRun: flag,
    onConflict: z.enum(["skip", "error"]).default("skip"),
  })
  .refine(({ repository, me }) => !(repository && me), "names both a repository and me: give one");

/**
 * Throws if the whole file is refused. Otherwise records are stored as the response is read, and a closed connection
 * stops them.
 */
export async function importFile(
  context: Context,
  actor: Actor,
  input: unknown,
  file: Buffer | string,
): Promise<Download> {
  const request = parseRequest(importRequest, input);
  const bytes = typeof file === "string" ? Buffer.from(file) : file;
  const { format, encoding, entries } = await readImportFile(bytes, request.encoding);
  const records = entries.filter((entry): entry is ImportRecord => !isFlaw(entry));
  const destinations = destinationsOf(context, actor, request, records);
  // A record that is merely too large is well formed, and fails alone as a store would.
  const rejected = entries.some((entry) => isFlaw(entry) && entry.code && entry.code !== "too_large");
  if (!rejected && records.some(({ scope }) => !scope)) await destinations.openDefault();
  refuseReadOnly(actor, "import memories");
  if (entries.every((entry) => isFlaw(entry) && !entry.code))
    throw new IbidError("invalid_request", "The file holds no memories.");

  const flaws = entries.filter(isFlaw);
  const queue = rejected ? flaws : [...flaws, ...(await inSlices(inStoringOrder(records)))];
  const run: ImportRun = {
    ...request,
    formatName: formatNames[format],
    destinations,
    replacedIds: new Set(records.flatMap(({ carried }) => carried?.replacesIds ?? [])),
    imported: new Map(),
    predicted: new Map(),
  };
  const { formatName, dryRun } = run;
  const start = { type: "start", format, formatName, encoding, total: queue.length, dryRun } as const;
  return {
    // no-transform keeps a compressing proxy, and Next itself, from holding the progress back.
    headers: { "content-type": "application/x-ndjson; charset=utf-8", "cache-control": "no-store, no-transform" },
    body: streamOf(report(context, run, queue, rejected, start)),
  };
}

async function* report(context: Context, run: ImportRun, queue: Entry[], rejected: boolean, start: ImportEvent) {
  yield toJsonLines([start]);
  const summary: ImportSummary = { created: 0, reinforced: 0, skipped: 0, failed: 0, suggested: 0, rejected };
  let events: ImportEvent[] = [];
  let reportedAt = performance.now();
  for (const [index, entry] of queue.entries()) {
    // Yield to the event loop: a record that fails early awaits no I/O, so a run of them would block other requests.
    const result = await inTurn(async () =>
      isFlaw(entry)
        ? { ...entry, outcome: entry.code ? ("failed" as const) : ("skipped" as const), state: undefined }
        : importRecord(context, run, entry),
    );
    summary[result.outcome]++;
    if (result.outcome === "created" && result.state === "suggested") summary.suggested++;
    events.push({ type: "record", ...result });
    if (performance.now() - reportedAt < REPORT_EVERY_MS && index < queue.length - 1) continue;
    events.push({ type: "progress", done: index + 1, total: queue.length });
    yield toJsonLines(events);
    events = [];
    reportedAt = performance.now();
  }
  yield toJsonLines([{ type: "done", ...summary } satisfies ImportEvent]);
}
