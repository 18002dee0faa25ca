import { IbidError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import type { Tx } from "../../db/database.ts";
import type { MemoryRow } from "../../db/hot-queries.ts";
import type { EntityName, MemoryView } from "../../domain/memory.ts";
import { maskSecret } from "../../domain/stored-secrets.ts";
import type { Context } from "../context.ts";

export type { MemoryRow };

export const withAuthor = { author: { select: { login: true } } } as const;

/** The same error whether it does not exist or the caller may not see it. */
export function memoryNotFound(): IbidError {
  return new IbidError(
    "not_found",
    "No such memory. It may have expired or been deleted, or you may have no access to it.",
  );
}

/** A hash of the editable fields. Anchors are left out, since Ibid updates those by itself. */
export function revisionOf({ text, subject, reason, globs, citations, edits }: MemoryRow): string {
  const cited = citations.map((citation) => (citation.type === "text" ? citation.text : citation.anchors[0]?.path));
  return sha256(JSON.stringify([text, subject, reason, globs, cited, edits])).slice(0, 12);
}

export function refuseOtherRevision(memory: MemoryRow, revision: string | undefined): void {
  if (revision === undefined || revision === revisionOf(memory)) return;
  throw new IbidError(
    "conflict",
    "Someone else has edited this memory since you opened it, so nothing was changed. Load it again, and read it first.",
  );
}

/** The fields of a memory's view that depend on neither the commit nor the viewer. */
export function describeMemory(
  memory: MemoryRow,
  particulars: Pick<
    MemoryView,
    "verification" | "verificationReason" | "recheckDue" | "citations" | "billingEntity" | "url"
  >,
): MemoryView {
  return {
    id: memory.id,
    scope: memory.scope,
    state: memory.state,
    subject: memory.subject,
    fact: memory.text,
    reason: memory.reason,
    paths: memory.globs,
    author: memory.author?.login ?? null,
    source: {
      agent: memory.sourceAgent ?? undefined,
      model: memory.sourceModel ?? undefined,
      url: memory.sourceUrl ?? undefined,
    },
    createdAt: memory.createdAt.toISOString(),
    expiresAt: memory.expiresAt.toISOString(),
    revision: revisionOf(memory),
    replaces: memory.replacesIds,
    ...(memory.earlierWordingOf && { earlierWordingOf: memory.earlierWordingOf }),
    ...(memory.stateBeforeSecret && { holdsSecret: true }),
    ...particulars,
  };
}

export async function billingEntityOf(
  context: Context,
  memory: Pick<MemoryRow, "billingType" | "billingId" | "authorId" | "author">,
): Promise<EntityName> {
  const { billingType: type, billingId: id, author } = memory;
  if (type === "user" && id === memory.authorId && author) return { type, login: author.login };
  if (type === "enterprise")
    return { type, login: (await context.db.enterprise.findUnique({ where: { id } }))?.slug ?? "" };
  return { type, login: (await context.db.account.findUnique({ where: { id } }))?.login ?? "" };
}

/** Looks each entity up once. */
export function billingNames(context: Context): (memory: MemoryRow) => Promise<EntityName> {
  const names = new Map<string, Promise<EntityName>>();
  return (memory) => {
    const key = `${memory.billingType} ${memory.billingId}`;
    const name = names.get(key) ?? billingEntityOf(context, memory);
    names.set(key, name);
    return name;
  };
}

export async function keepWording(context: Context, tx: Tx, earlier: MemoryRow, text: string, replacedBy: string) {
  if (text === earlier.text) return;
  await tx.wording.create({
    data: { memoryId: earlier.id, text: maskSecret(earlier.text), replacedBy, replacedAt: context.clock.now() },
  });
}

export interface Stored {
  outcome: "created" | "reinforced";
  memory: MemoryRow;
}

/** A caller's callback that runs in the transaction of the change. */
export type InSameTransaction<Result> = (tx: Tx, result: Result) => Promise<void>;
