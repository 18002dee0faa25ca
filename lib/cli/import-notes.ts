import { type ErrorCode, IbidError, isIbidError, isRefusal } from "../base/errors.ts";
import type { Api } from "../client/api.ts";
import { guardNote } from "../domain/notes/guard-note.ts";
import { parseNotePath, scopeOf } from "../domain/notes/path.ts";
import type { ImportedNote } from "../operations/notes/transfer-notes.ts";
import { printResult } from "./output.ts";
import type { FoundNote } from "./read-notes.ts";

interface NoteResult {
  source: string;
  outcome: ImportedNote["outcome"] | "failed";
  path?: string;
  repository?: string;
  code?: ErrorCode;
  detail?: string;
}

export interface ImportOptions {
  repo?: string;
  into?: string;
  me?: boolean;
  encoding?: string;
  dryRun?: boolean;
  onConflict: "skip" | "error";
  output: "text" | "json";
}

/** These errors would fail every note, so they end the import. */
const fatalCodes: ErrorCode[] = [
  "unauthenticated",
  "forbidden",
  "policy_blocked",
  "billing_entity_required",
  "rate_limited",
];

export async function importNotes(api: Api, found: FoundNote[], options: ImportOptions): Promise<void> {
  const records: NoteResult[] = [];
  for (const note of found) records.push(await importOne(api, note, options));
  const count = (wanted: NoteResult["outcome"]) => records.filter(({ outcome }) => outcome === wanted).length;
  const counts = { created: count("created"), reinforced: 0, skipped: count("skipped"), failed: count("failed") };
  const { dryRun = false } = options;
  const summary = `${counts.created} created, ${counts.skipped} skipped, ${counts.failed} failed.`;
  printResult(options, { format: "notes", dryRun, ...counts, records }, [
    ...records.map(describe),
    `${dryRun ? "Dry run, nothing stored. Would be" : "Notes"}: ${summary}`,
  ]);
  if (counts.failed > 0) process.exitCode = 1;
}

async function importOne(api: Api, found: FoundNote, { into, dryRun, onConflict }: ImportOptions): Promise<NoteResult> {
  const { source } = found;
  if ("skipped" in found) return { source, outcome: "skipped", detail: found.skipped };
  try {
    const note = await found.read();
    guardNote(note.text);
    const isOfRepository = scopeOf(parseNotePath(note.path)) === "repository";
    const repository = into ?? note.repository;
    if (isOfRepository && !repository) {
      throw new IbidError("invalid_request", "It is a repository's note. Run this in its clone, or add --repo.");
    }
    const place = { path: note.path, repository: isOfRepository ? repository : undefined };
    const request = { ...note, ...place, dryRun, onConflict };
    return { source, ...place, ...(await api.call<ImportedNote>("POST", "/user/notes/import", request)) };
  } catch (error) {
    const failsAlone = isIbidError(error, "conflict") || (isRefusal(error) && !fatalCodes.includes(error.code));
    if (!failsAlone) throw error;
    return { source, outcome: "failed", code: error.code, detail: error.message };
  }
}

function describe({ source, outcome, path, repository, code, detail }: NoteResult): string {
  const place = outcome === "created" ? ` as ${path}${repository ? ` in ${repository}` : ""}` : "";
  return [`${source}: ${outcome}${place}.`, detail, code && `(${code})`].filter(Boolean).join(" ");
}
