import { IbidError, isIbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import type { Actor } from "../../domain/access.ts";
import { guardMemory, guardText } from "../../domain/guard/guard.ts";
import type { MemoryState } from "../../domain/memory.ts";
import { statementKey } from "../../domain/statement.ts";
import type { ImportRecord } from "../../formats/record.ts";
import type { Context } from "../context.ts";
import type { Destination } from "./import-destination.ts";
import type { Destinations } from "./import-destinations.ts";
import type { RecordResult } from "./import-events.ts";

export interface ImportRun {
  dryRun: boolean;
  onConflict: "skip" | "error";
  formatName: string;
  destinations: Destinations;
  /** The file's own ids that some record of it replaces. */
  replacedIds: Set<string>;
  /** What became of each of the file's ids. */
  imported: Map<string, { repository: string | null; id?: string; isNew: boolean; earlierWordingOf?: string }>;
  /** What a dry run would have created so far: each statement's state, by destination. */
  predicted: Map<string, Map<string, MemoryState>>;
}

type Outcome = Omit<RecordResult, "line" | "externalId">;

/** Never throws: each record succeeds or fails alone. */
export async function importRecord(context: Context, run: ImportRun, record: ImportRecord): Promise<RecordResult> {
  const { line } = record;
  let externalId: string | undefined;
  try {
    guardText("id", record.externalId);
    externalId = record.externalId;
    return { line, externalId, ...(await submit(context, run, record)) };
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
  const { request, externalId } = record;
  const key = statementKey(request.fact, request.paths ?? []);
  const predicted = run.predicted.get(destination.key) ?? new Map<string, MemoryState>();
  const known = predicted.has(key)
    ? { id: undefined, state: predicted.get(key) }
    : await context.db.memory.findFirst({
        where: { ...destination.memories, statementKey: key },
        select: { id: true, state: true },
      });
  const { repository } = destination;
  if (known && externalId) run.imported.set(externalId, { repository, id: known.id, isNew: false });
  const outcome = known
    ? { ...known, ...(await repeat(run, destination, record, known.id)) }
    : await create(context, run, destination, record);
  if (outcome.outcome === "created") {
    const earlierWordingOf = record.carried?.earlierWordingOf;
    if (externalId) run.imported.set(externalId, { repository, id: outcome.id, isNew: true, earlierWordingOf });
    if (run.dryRun) run.predicted.set(destination.key, predicted.set(key, outcome.state ?? "active"));
  }
  return { ...outcome, repository, fact: request.fact };
}

/** What is already stored is left alone, unless this import has just brought back something that it replaces. */
async function repeat(
  run: ImportRun,
  destination: Destination,
  { carried }: ImportRecord,
  storedId?: string,
): Promise<Outcome> {
  refuseConflict(run);
  const returned = (carried?.replacesIds ?? [])
    .flatMap((id) => run.imported.get(id) ?? [])
    .filter(({ isNew, repository }) => isNew && repository === destination.repository);
  if (returned.length === 0 || destination.needsApproval)
    return { outcome: "skipped", detail: "It is already stored." };
  const ids = returned.flatMap(({ id }) => id ?? []);
  if (!run.dryRun && storedId) await destination.replace(storedId, ids);
  return { outcome: "reinforced" };
}

async function create(
  context: Context,
  run: ImportRun,
  destination: Destination,
  record: ImportRecord,
): Promise<Outcome> {
  const { doubt, save } = await destination.prepare(record, `Imported from: ${run.formatName}`);
  const { state, detail } = stateOf(run, record, destination, doubt);
  if (run.dryRun) {
    await destination.requireRoom(run.predicted.get(destination.key)?.size ?? 0);
    return { outcome: "created", state, detail };
  }
  // A hidden memory starts as a suggestion, so that it never replaces anything. A superseded one starts as active,
  // until its replacement is stored, so that there is no moment with neither.
  const isHidden = state === "hidden";
  const replaces = await replacedIds(context, run, destination, record);
  const request = { ...record.request, suggested: isHidden || state === "suggested", replaces };
  const { outcome, memory } = await save(request, async (tx, stored) => {
    // Someone else stored the same just now.
    if (stored.outcome === "reinforced") return refuseConflict(run);
    const { id } = stored.memory;
    if (isHidden) await tx.memory.update({ where: { id }, data: { state: "hidden" }, select: { id: true } });
    const earlier = earlierWordingIds(run, record).filter((earlierId) => replaces?.includes(earlierId));
    if (earlier.length > 0)
      await tx.memory.updateMany({ where: { id: { in: earlier } }, data: { earlierWordingOf: id } });
    await restoreWordings(tx, destination.actor, id, record);
  });
  const isAsPlanned = outcome === "created" && (memory.state === "active" || request.suggested);
  return { outcome, id: memory.id, state: isAsPlanned ? state : memory.state, detail };
}

/** The new ids of the memories that a record replaces. Ids that are not in this destination are dropped. */
async function replacedIds(context: Context, run: ImportRun, { memories }: Destination, { carried }: ImportRecord) {
  const ids = carried?.replacesIds.map((id) => run.imported.get(id)?.id ?? id) ?? [];
  if (ids.length === 0) return undefined;
  const found = await context.db.memory.findMany({ where: { ...memories, id: { in: ids } }, select: { id: true } });
  return found.map(({ id }) => id);
}

/** The new ids of the imported memories that this record corrected. */
function earlierWordingIds(run: ImportRun, { carried, externalId }: ImportRecord): string[] {
  const replaced = carried?.replacesIds.flatMap((id) => run.imported.get(id) ?? []) ?? [];
  const corrected = replaced.filter(({ earlierWordingOf }) => externalId && earlierWordingOf === externalId);
  return corrected.flatMap(({ id }) => id ?? []);
}

async function restoreWordings(tx: Tx, importer: Actor, memoryId: string, { carried }: ImportRecord): Promise<void> {
  const data = (carried?.wordings ?? []).map(({ text, replacedBy, replacedAt }) => ({
    memoryId,
    text,
    replacedBy: replacedBy === importer.login ? replacedBy : markedAsImported(replacedBy),
    replacedAt: new Date(replacedAt),
  }));
  if (data.length > 0) await tx.wording.createMany({ data });
}

/** The editor's name comes from the file and is unverified, so it is marked. */
function markedAsImported(login: string): string {
  const name = login.replace(/ \(imported\)$/, "");
  return `${name.slice(0, 100).toWellFormed()} (imported)`;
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

function stateOf(
  run: ImportRun,
  { carried, externalId = "" }: ImportRecord,
  destination: Destination,
  doubt: string | undefined,
): { state: MemoryState; detail?: string } {
  // A hidden memory waits too, since its importer could restore it without anyone's approval.
  if (destination.needsApproval) return { state: "suggested", detail: "New memories need approval here." };
  const state = carried?.state ?? "active";
  if (state === "hidden" || state === "suggested") return { state };
  if (doubt) return { state: "suggested", detail: doubt };
  if (state === "active" || run.replacedIds.has(externalId)) return { state };
  return { state: "suggested", detail: "It had been replaced by a memory that is not in the file." };
}
