import { IbidError, isIbidError } from "../../base/errors.ts";
import { guardMemory, guardText } from "../../domain/guard/guard.ts";
import type { MemoryState } from "../../domain/memory.ts";
import { statementKey } from "../../domain/statement.ts";
import type { ImportRecord } from "../../formats/record.ts";
import type { Context } from "../context.ts";
import type { Destination } from "./destination.ts";
import type { Destinations } from "./destinations.ts";
import type { RecordResult } from "./events.ts";
import { replacedBy, restoreHistory } from "./restore-history.ts";

export interface ImportRun {
  dryRun: boolean;
  onConflict: "skip" | "error";
  formatName: string;
  destinations: Destinations;
  /** The file's own ids that some record of it replaces. */
  replacedIds: Set<string>;
  idByExternalId: Map<string, string>;
  /** What a dry run would have created so far: each statement's state, by destination. */
  predicted: Map<string | null, Map<string, MemoryState>>;
}

type Outcome = Omit<RecordResult, "line" | "externalId">;

/** Never throws: each record succeeds or fails alone. */
export async function importRecord(context: Context, run: ImportRun, record: ImportRecord): Promise<RecordResult> {
  const { line } = record;
  let externalId: string | undefined;
  try {
    guardText("id", record.externalId);
    externalId = record.externalId;
    const outcome = await submit(context, run, record);
    if (externalId && outcome.id) run.idByExternalId.set(externalId, outcome.id);
    return { line, externalId, ...outcome };
  } catch (error) {
    if (isIbidError(error)) return { line, externalId, outcome: "failed", code: error.code, detail: error.message };
    context.log.error({ error, line }, "a record could not be imported");
    const detail = "Ibid failed to store this record. Import the file again; the cause is in the server's log.";
    return { line, externalId, outcome: "failed", code: "internal_error", detail };
  }
}

/** A dry run takes every step of a real one but the write. */
async function submit(context: Context, run: ImportRun, record: ImportRecord): Promise<Outcome> {
  const destination = await run.destinations.open(record);
  guardRecord(record);
  const { request } = record;
  const shown = { repository: destination.repository, fact: request.fact };
  const key = statementKey(request.fact, request.paths ?? []);
  const predicted = run.predicted.get(destination.repository) ?? new Map<string, MemoryState>();
  const known = predicted.has(key)
    ? { id: undefined, state: predicted.get(key) }
    : await context.db.memory.findFirst({
        where: { ...destination.memories, statementKey: key },
        select: { id: true, state: true },
      });
  if (known) {
    if (record.externalId && known.id) run.idByExternalId.set(record.externalId, known.id);
    refuseConflict(run);
    return { outcome: "skipped", ...known, ...shown, detail: "It is already stored." };
  }

  const { doubt, save } = await destination.prepare(record, `Imported from: ${run.formatName}`);
  const replaces = await replacedBy(context, run, destination, record);
  const { state, detail } = stateOf(record, destination, doubt);
  if (run.dryRun) {
    const refusal = await destination.refusalWhenFull(predicted.size);
    if (refusal) throw refusal;
    run.predicted.set(destination.repository, predicted.set(key, state));
    return { outcome: "created", state, detail, ...shown };
  }

  // What is not to be active is saved as a suggestion first, so that it replaces nothing.
  const stored = { ...request, suggested: state !== "active", replaces: replaces.length > 0 ? replaces : undefined };
  let saved = state;
  const { outcome, memory } = await save(stored, async (tx, result) => {
    saved = result.memory.state;
    // Someone else stored the same just now.
    if (result.outcome === "reinforced") return refuseConflict(run);
    if (state === "hidden" || state === "superseded") saved = state;
    await restoreHistory(tx, run, destination, record, { memory: result.memory, state: saved, replaces });
  });
  return { outcome, id: memory.id, state: saved, detail, ...shown };
}

function refuseConflict({ onConflict }: ImportRun): void {
  if (onConflict === "error") throw new IbidError("conflict", "This is already stored, or repeats an earlier record.");
}

function guardRecord({ request, carried }: ImportRecord): void {
  guardMemory(request);
  for (const { text, replacedBy: name } of carried?.wordings ?? []) {
    for (const value of [text, name]) guardText("earlier wording", value);
  }
  for (const citation of carried?.citations ?? []) {
    if (!citation) continue;
    const shown =
      citation.type === "text"
        ? [citation.text, citation.url]
        : [citation.note, ...citation.anchors.map(({ path }) => path)];
    for (const value of shown) guardText("citation", value);
  }
}

function stateOf({ carried }: ImportRecord, destination: Destination, doubt: string | undefined) {
  const waiting = (detail: string) => ({ state: "suggested" as MemoryState, detail });
  // A hidden memory waits too, since its importer could restore it without anyone's approval.
  if (destination.needsApproval) return waiting("New memories need approval here.");
  const state = carried?.state ?? "active";
  return state === "active" && doubt ? waiting(doubt) : { state, detail: undefined };
}
