import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { errorCodeOf, isIbidError, SetupError } from "../base/errors.ts";
import { type Api, createApi, Unreachable } from "../client/api.ts";
import { readConnection } from "../client/settings.ts";
import { requireMemoryOn } from "../client/switch.ts";
import { findWorkspace } from "../client/workspace.ts";
import { importTooLarge, limits } from "../domain/limits.ts";
import type { ImportEvent, ImportSummary, RecordResult } from "../operations/transfer/import-events.ts";
import { type ImportOptions, importNotes } from "./import-notes.ts";
import { valuesOf } from "./json-lines.ts";
import { notesInExport, notesInFolder } from "./read-notes.ts";
import { guardSourceFile, screenRecords, sourceFileGuard } from "./screen-import.ts";

/** In a log, unlike on a terminal, each report of progress stays as a line. */
const LOGGED_PROGRESS_MS = 5000;

export async function importMemories(path: string, options: ImportOptions): Promise<void> {
  const { into, me = false, dryRun = false, onConflict } = options;
  if (!dryRun) requireMemoryOn();
  const api = createApi(readConnection());
  if (path !== "-" && (await stat(path).catch(() => undefined))?.isDirectory()) {
    const workspace = await findWorkspace(process.cwd());
    const guardFile = await sourceFileGuard(api, path);
    return importNotes(
      api,
      notesInFolder(path, { ...options, repo: into ?? options.repo, workspace, guardFile }),
      options,
    );
  }
  const file = await readFile(path);
  if (path !== "-") await guardSourceFile(api, path);
  const notes = notesInExport(file, options.encoding);
  if (notes) return importNotes(api, notes, options);
  const repository = me ? "" : (into ?? options.repo ?? (await findWorkspace(process.cwd()))?.repository ?? "");
  const query = new URLSearchParams({
    ...(into ? { into } : { repository }),
    me: `${me}`,
    dryRun: `${dryRun}`,
    onConflict,
  });
  const screened = await screenRecords(api, file, { repository, into }, options.encoding);
  if (options.encoding && screened.file === file) query.set("encoding", options.encoding);
  const nothingSent = { created: 0, reinforced: 0, skipped: 0, failed: 0, suggested: 0, rejected: screened.rejected };
  const report = screened.file
    ? await send(api, query, screened.file)
    : { format: screened.format, encoding: undefined, summary: nothingSent, records: [] };

  const withheld = screened.withheld.map((flaw): RecordResult => ({ ...flaw, outcome: "failed" }));
  const records = [...report.records, ...withheld].sort((a, b) => a.line - b.line);
  const summary = { ...report.summary, failed: report.summary.failed + withheld.length };
  const json = () => JSON.stringify({ format: report.format, encoding: report.encoding, dryRun, ...summary, records });
  console.log(options.output === "json" ? json() : describe(summary, records, dryRun));
  if (summary.failed > 0) process.exitCode = 1;
}

async function send(api: Api, query: URLSearchParams, file: Buffer) {
  const response = await api.open("POST", `/imports?${query}`, file).catch((error) => {
    if (isIbidError(error) && error.message.includes("Name one,")) error.message += " Add --repo or --me.";
    throw error;
  });

  const records: RecordResult[] = [];
  const showProgress = progressPrinter();
  let format: string | undefined;
  let encoding: string | undefined;
  let summary: ImportSummary | undefined;
  for await (const event of valuesOf<ImportEvent>(response)) {
    if (event.type === "start") {
      format = event.format;
      encoding = event.encoding;
      console.error(`Format: ${event.formatName}`);
      if (encoding) console.error(`Encoding: ${encoding}`);
      if (event.into) console.error(`Destination: ${event.into}`);
    } else if (event.type === "progress") showProgress(event.done, event.total);
    else if (event.type === "record") records.push(withoutType(event));
    else summary = withoutType(event);
  }
  if (!summary) throw new Unreachable("The import was cut short. Run it again: what is stored will be skipped.");
  return { format, encoding, summary, records };
}

function withoutType<Event extends ImportEvent>({ type: _, ...rest }: Event): Omit<Event, "type"> {
  return rest;
}

async function readFile(path: string): Promise<Buffer> {
  const refusal = importTooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    if (path !== "-" && (await stat(path)).size > limits.importBytes) throw refusal;
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > limits.importBytes) throw refusal;
      chunks.push(chunk);
    }
  } catch (error) {
    if (error === refusal) throw error;
    const code = errorCodeOf(error);
    throw new SetupError(`${path} cannot be read: ${code === "ENOENT" ? "there is no such file" : code}.`);
  }
  return Buffer.concat(chunks);
}

function progressPrinter(): (done: number, total: number) => void {
  let printedAt = performance.now();
  return (done, total) => {
    const text = `${done} of ${total} records`;
    if (process.stderr.isTTY) process.stderr.write(`\r${text}${done === total ? "\n" : ""}`);
    else if (done === total || performance.now() - printedAt > LOGGED_PROGRESS_MS) {
      printedAt = performance.now();
      console.error(text);
    }
  };
}

function describe(summary: ImportSummary, records: RecordResult[], dryRun: boolean): string {
  const { created, suggested, reinforced, skipped, failed, rejected } = summary;
  const failures = records
    .filter(({ outcome }) => outcome === "failed")
    .map(({ line, detail, code }) => `Line ${line}: ${detail} (${code})`);
  if (rejected)
    return [...failures, "Nothing was imported. Correct these lines, and import the file again."].join("\n");
  const places = new Set(
    records.flatMap(({ outcome, repository }) => (outcome === "created" ? (repository ?? "your preferences") : [])),
  );
  const counts = [
    `${created} created${places.size > 0 ? ` in ${[...places].join(", ")}` : ""}${suggested > 0 ? ` (${suggested} waiting for approval)` : ""}`,
    `${reinforced} reinforced`,
    `${skipped} skipped`,
    `${failed} failed`,
  ];
  const retired = records
    .filter(({ cause }) => cause === "edited" || cause === "rejected")
    .map(({ line, detail }) => `Line ${line}: ${detail} (skipped)`);
  return [...retired, ...failures, `${dryRun ? "Dry run, nothing stored. Would be: " : ""}${counts.join(", ")}.`].join(
    "\n",
  );
}
