import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import { Prisma } from "../../db/generated/client.ts";
import { type Actor, voterOf } from "../../domain/access.ts";
import type { TextCitation } from "../../domain/citation.ts";
import type { MemoryChanges, MemoryEdit } from "../../domain/memory-edit.ts";
import type { EditRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import { holdsSecret, maskedEvidence } from "../../domain/stored-secrets.ts";
import type { MemoryRow } from "./memory-row.ts";

// What edits of facts and of preferences share. Under approval, an edit of an approved memory is kept beside it, and
// recall goes on serving the row's own columns.

export const waitsForDecision = {
  OR: [{ state: "suggested" }, { pendingEdit: { not: Prisma.DbNull } }],
} satisfies Prisma.MemoryWhereInput;

export const NO_PENDING_EDIT = { pendingEdit: Prisma.DbNull };

export function isWaiting(memory: MemoryRow): boolean {
  return memory.state === "suggested" || memory.pendingEdit !== null;
}

/** The request's fields as columns, but for its citations. */
export function editOf(actor: Actor, request: EditRequest, more: MemoryChanges = {}, isCorrection = false): MemoryEdit {
  const columns = {
    text: request.fact,
    subject: request.subject || undefined,
    reason: request.reason,
    globs: request.paths,
    replacesIds: request.replaces ? [request.replaces].flat() : undefined,
    sourceAgent: request.source?.agent,
    sourceModel: request.source?.model,
    sourceUrl: request.source?.url,
    ...more,
  };
  const changes = Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== undefined));
  return { changes, isCorrection, writtenBy: voterOf(actor), login: actor.login };
}

/** The memory as it would be once its pending edit is approved. */
export function proposedVersion(memory: MemoryRow): MemoryRow {
  if (!memory.pendingEdit) return memory;
  const { changes, writtenBy } = memory.pendingEdit;
  return { ...memory, ...changes, writtenBy, state: "suggested", pendingEdit: null };
}

/** The columns that add an edit to the one that already waits. */
export function proposalColumns({ pendingEdit }: MemoryRow, edit: MemoryEdit) {
  const changes = { ...pendingEdit?.changes, ...edit.changes };
  const isCorrection = edit.isCorrection || Boolean(pendingEdit?.isCorrection);
  return { pendingEdit: { ...edit, changes, isCorrection }, edits: { increment: 1 } };
}

/** The columns that apply an edit, except for its replacement links. */
export function editedColumns(memory: MemoryRow, { changes, writtenBy }: MemoryEdit) {
  const { replacesIds: _, ...written } = changes;
  const edited = { ...memory, ...written };
  const { text, globs, citations } = edited;
  const columns = {
    ...written,
    text,
    citations,
    writtenBy,
    statementKey: statementKey(text, globs),
    edits: { increment: 1 },
  };
  if (!memory.stateBeforeSecret) return columns;
  const evidence = maskedEvidence(edited);
  const isClean = !holdsSecret({ ...edited, ...evidence });
  return { ...columns, ...evidence, ...(isClean && { state: memory.stateBeforeSecret, stateBeforeSecret: null }) };
}

export function refuseStoredSecret(memory: MemoryRow): void {
  if (!memory.stateBeforeSecret) return;
  throw new IbidError(
    "secret_detected",
    "This memory holds a credential. Edit it out first, and revoke it if it is real.",
  );
}

export async function dropPendingEdit(tx: Tx, id: string): Promise<void> {
  const data = { ...NO_PENDING_EDIT, edits: { increment: 1 }, version: { increment: 1 } };
  await tx.memory.update({ where: { id }, data, select: { id: true } });
}

export function nothingWaits(): IbidError {
  return new IbidError("conflict", "Nothing of this memory waits for approval. Someone else may have decided already.");
}

/** Stands in for quotes that an edit has removed, since a memory cites something. */
export function editedBy({ login }: Actor): TextCitation {
  return { type: "text", text: `Edited by ${login}` };
}
