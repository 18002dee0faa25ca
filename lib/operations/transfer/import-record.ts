import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import type { Actor } from "../../domain/access.ts";
import { guardMemory, guardText } from "../../domain/guard/guard.ts";
import type { MemoryState } from "../../domain/memory.ts";
import type { ImportRecord } from "../../formats/record.ts";
import type { Context } from "../context.ts";
import type { NewStatement } from "../facts/save-new-facts.ts";
import type { InSameTransaction, MemoryRow, Stored } from "../memories/memory-row.ts";
import { type Retired, retireStatements } from "../memories/retired-statements.ts";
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
  createdIds: Set<string>;
  /** What a dry run would have created so far: each statement's state, by destination. */
  predicted: Map<string, Map<string, MemoryState>>;
}

export type Outcome = Omit<RecordResult, "line" | "externalId">;

/** What a destination holds of a record's statement. */
export interface Earlier {
  known?: { id?: string; state?: MemoryState; earlierWordingOf?: string | null };
  retired?: Retired;
}

/** A new memory that is ready to be written, by itself with `save` or in a batch. */
export interface Planned extends NewStatement {
  save(): Promise<Stored>;
  /** Call it once the write has committed. */
  finish(stored: Stored): Outcome;
}

const whyRetired = {
  edited: "It was edited after it was stored, and the edit stays.",
  rejected: "It was rejected as a suggestion. If you want it after all, store it by itself.",
};

/** Decides what becomes of a record. A dry run takes every step of a real one but the write. */
export async function planRecord(
  context: Context,
  run: ImportRun,
  destination: Destination,
  record: ImportRecord,
  key: string,
  earlier: Earlier,
): Promise<Outcome | Planned> {
  guardRecord(record);
  const from = run.destinations.movedFrom(record, destination);
  guardText("repository", from);
  const { request, externalId, carried } = record;
  const { repository } = destination;
  function finish(outcome: Outcome): Outcome {
    const { id } = outcome;
    const isNew = outcome.outcome === "created";
    const earlierWordingOf = isNew ? carried?.earlierWordingOf : undefined;
    if (externalId) run.imported.set(externalId, { repository, id, isNew, earlierWordingOf });
    if (isNew && id) run.createdIds.add(id);
    return { ...outcome, repository, from, fact: request.fact };
  }

  const predicted = run.predicted.get(destination.key) ?? new Map<string, MemoryState>();
  const known: Earlier["known"] = predicted.has(key) ? { state: predicted.get(key) } : earlier.known;
  // Even if it then fails as a conflict, a later record may replace it.
  if (known && externalId) run.imported.set(externalId, { repository, id: known.id, isNew: false });
  // A file may hold both a memory that once said this, and one that says it now.
  const isOwnEdit = earlier.retired?.cause === "edited" && run.createdIds.has(earlier.retired.id);
  const retired = isOwnEdit ? undefined : earlier.retired;
  // A corrected fact's earlier wording is still stored, but only an export means that copy.
  if (retired && (!known || (known.earlierWordingOf && !carried?.earlierWordingOf))) {
    const detail = whyRetired[retired.cause];
    if (run.onConflict === "error") throw new IbidError("conflict", detail);
    return finish({ outcome: "skipped", ...retired, detail });
  }
  if (known) return finish({ id: known.id, state: known.state, ...(await repeat(run, destination, record, known.id)) });

  const origin = { provenance: `Imported from: ${run.formatName}`, isMoved: from !== undefined };
  const { doubt, citations, save } = await destination.prepare(record, origin);
  const { state, detail } = stateOf(run, record, destination, doubt);
  if (run.dryRun) {
    await destination.requireRoom(predicted.size);
    run.predicted.set(destination.key, predicted.set(key, state));
    return finish({ outcome: "created", state, detail });
  }
  const write = await planWrite(context, run, destination, record, state);
  return {
    ...write,
    citations,
    save: () => save(write.request, write.inSameTransaction),
    finish({ outcome, memory }) {
      const isAsPlanned = outcome === "created" && (memory.state === "active" || write.request.suggested);
      return finish({ outcome, id: memory.id, state: isAsPlanned ? state : memory.state, detail });
    },
  };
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
    return { outcome: "skipped", cause: "stored", detail: "It is already stored." };
  const ids = returned.flatMap(({ id }) => id ?? []);
  if (!run.dryRun && storedId) await destination.replace(storedId, ids);
  return { outcome: "reinforced" };
}

async function planWrite(
  context: Context,
  run: ImportRun,
  destination: Destination,
  record: ImportRecord,
  state: MemoryState,
) {
  // A hidden memory starts as a suggestion, so that it never replaces anything. A superseded one starts as active,
  // until its replacement is stored, so that there is no moment with neither.
  const isHidden = state === "hidden";
  const replaces = await replacedIds(context, run, destination, record);
  const request = { ...record.request, suggested: isHidden || state === "suggested", replaces };
  const inSameTransaction: InSameTransaction<Stored> = async (tx, stored) => {
    // Someone else stored the same just now.
    if (stored.outcome === "reinforced") return refuseConflict(run);
    const { id } = stored.memory;
    if (isHidden) await tx.memory.update({ where: { id }, data: { state: "hidden" }, select: { id: true } });
    const earlier = earlierWordingIds(run, record).filter((earlierId) => replaces?.includes(earlierId));
    if (earlier.length > 0)
      await tx.memory.updateMany({ where: { id: { in: earlier } }, data: { earlierWordingOf: id } });
    await restoreWordings(context, tx, destination.actor, stored.memory, record);
  };
  return { request, inSameTransaction };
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

async function restoreWordings(
  context: Context,
  tx: Tx,
  importer: Actor,
  memory: MemoryRow,
  { carried }: ImportRecord,
) {
  const data = (carried?.wordings ?? []).map(({ text, replacedBy, replacedAt }) => ({
    memoryId: memory.id,
    text,
    replacedBy: replacedBy === importer.login ? replacedBy : markedAsImported(replacedBy),
    replacedAt: new Date(replacedAt),
  }));
  if (data.length === 0) return;
  await tx.wording.createMany({ data });
  await retireStatements(
    context,
    tx,
    data.map(({ text }) => ({ ...memory, text })),
  );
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
