import type { Tx } from "../../db/database.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { MemoryState } from "../../domain/memory.ts";
import type { Context } from "../context.ts";
import { hashOf, type Statement, statementOf } from "./tombstones.ts";

type Said = Parameters<typeof statementOf>[0] & { id: string };

/** An edited statement names the memory that took its place. */
export type Retired = { cause: "rejected" } | { cause: "edited"; id: string; state: MemoryState };

/** Notes that these memories no longer say this. */
export async function retireStatements(context: Context, tx: Tx, memories: Said[]): Promise<void> {
  const data = memories.map((memory) => ({ keyedHash: hashOf(context, statementOf(memory)), memoryId: memory.id }));
  await tx.retiredStatement.createMany({ data, skipDuplicates: true });
}

/** Marks the suggestions among deleted memories as rejected, in every wording that they had. Call it after `leaveTombstones`. */
export async function markRejected(context: Context, tx: Tx, deleted: (Said & { state: MemoryState })[]) {
  const suggestions = deleted.filter(({ state }) => state === "suggested");
  if (suggestions.length === 0) return;
  await retireStatements(context, tx, suggestions);
  const where = { memoryId: { in: suggestions.map(({ id }) => id) } };
  await tx.retiredStatement.updateMany({ where, data: { rejected: true } });
}

/** By key, the statements that were rejected, or that one of `memories` said before an edit. */
export async function findRetired(context: Context, statements: Statement[], memories: Prisma.MemoryWhereInput) {
  const keys = new Map(statements.map((statement) => [hashOf(context, statement), statement.key]));
  const rows = await context.db.retiredStatement.findMany({ where: { keyedHash: { in: [...keys.keys()] } } });
  const ids = rows.flatMap(({ rejected, memoryId }) => (rejected ? [] : memoryId));
  const where = { ...memories, id: { in: ids } };
  const edited = ids.length > 0 ? await context.db.memory.findMany({ where, select: { id: true, state: true } }) : [];
  const retired = new Map<string, Retired>();
  for (const { keyedHash, memoryId, rejected } of rows) {
    const key = keys.get(keyedHash) as string;
    const memory = edited.find(({ id }) => id === memoryId);
    if (memory) retired.set(key, { cause: "edited", ...memory });
    else if (rejected && !retired.has(key)) retired.set(key, { cause: "rejected" });
  }
  return retired;
}
