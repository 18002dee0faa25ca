import { z } from "zod";
import { IbidError } from "../../base/errors.ts";
import { inSlices } from "../../base/work.ts";
import { type Actor, refuseReadOnly } from "../../domain/access.ts";
import { repositoryName } from "../../domain/fields.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { readImportFile } from "../../formats/read-file.ts";
import { type Entry, formatNames, type ImportRecord, isFlaw } from "../../formats/record.ts";
import type { Context } from "../context.ts";
import { type Download, streamOf, toJsonLines } from "../download.ts";
import { importInBatches } from "./import-batches.ts";
import { destinationsOf } from "./import-destinations.ts";
import type { ImportEvent, ImportSummary } from "./import-events.ts";
import type { ImportRun } from "./import-record.ts";
import { inStoringOrder } from "./storing-order.ts";

const flag = z.union([z.boolean(), z.stringbool()], "must be true or false").default(false);

/** Strict, or a misspelled `dryRun` would store everything. */
export const importRequest = z
  .strictObject({
    into: repositoryName.optional().describe("The repository for every record, whichever it names."),
    repository: repositoryName.optional().describe("For formats that name none."),
    encoding: z.string().max(40).optional(),
    me: flag.describe("Records that name no repository are your preferences."),
    dryRun: flag,
    onConflict: z.enum(["skip", "error"]).default("skip"),
  })
  .refine(({ repository, me }) => !(repository && me), "names both a repository and me: give one")
  .refine(({ into, repository, me }) => !(into && (repository || me)), "names into, which excludes repository and me");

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
  const needsDefault = request.into || (!rejected && records.some(({ scope }) => !scope));
  const opened = needsDefault ? await destinations.openDefault() : undefined;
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
    createdIds: new Set(),
    predicted: new Map(),
  };
  const { formatName, dryRun } = run;
  const into = request.into && (opened?.repository ?? undefined);
  const start = { type: "start", format, formatName, encoding, total: queue.length, dryRun, into } as const;
  return {
    // no-transform keeps a compressing proxy, and Next itself, from holding the progress back.
    headers: { "content-type": "application/x-ndjson; charset=utf-8", "cache-control": "no-store, no-transform" },
    body: streamOf(report(context, run, queue, rejected, start)),
  };
}

async function* report(context: Context, run: ImportRun, queue: Entry[], rejected: boolean, start: ImportEvent) {
  yield toJsonLines([start]);
  const summary: ImportSummary = { created: 0, reinforced: 0, skipped: 0, failed: 0, suggested: 0, rejected };
  let done = 0;
  for await (const results of importInBatches(context, run, queue)) {
    for (const { outcome, state } of results) {
      summary[outcome]++;
      if (outcome === "created" && state === "suggested") summary.suggested++;
    }
    done += results.length;
    const records = results.map((result): ImportEvent => ({ type: "record", ...result }));
    yield toJsonLines([...records, { type: "progress", done, total: queue.length } satisfies ImportEvent]);
  }
  yield toJsonLines([{ type: "done", ...summary } satisfies ImportEvent]);
}
