import { IbidError, isIbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import { recordDeletedFacts } from "../../db/delete-queries.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { Holder } from "../../db/hot-queries.ts";
import { inheritReplaced, updateSupersededStates } from "../../db/replacement-queries.ts";
import type { Context } from "../context.ts";
import { withAuthor } from "../memories/memory-row.ts";
import type { WatchedFact } from "../repositories/check-watch-keys.ts";
import type { Repository } from "../repositories/repository.ts";
import { recheckFacts } from "../repositories/request-check.ts";
import type { Fact } from "./fact.ts";

export interface Write {
  tx: Tx;
  /** The repository's columns, read under the lock. */
  verifiedCommit: string | null;
  factCount: number;
  holder: Holder;
  /** Queues the pull request checks that these facts affect, in this transaction. */
  recheck(facts: WatchedFact[]): Promise<void>;
}

/** Runs a transaction that locks the repository's row, which serializes writes to its facts. */
export async function writeFacts<T>(
  context: Context,
  repositoryId: bigint,
  work: (write: Write) => Promise<T>,
): Promise<T> {
  let queued = false;
  const result = await context.db.$transaction(async (tx) => {
    const locked = await tx.repository.update({
      where: { id: repositoryId },
      data: { factsVersion: { increment: 1 } },
      select: { verifiedCommit: true, factCount: true, hasReplacements: true },
    });
    const recheck = async (facts: WatchedFact[]) => {
      if (facts.length > 0 && (await recheckFacts(context, tx, repositoryId, facts))) queued = true;
    };
    const holder = { scope: "repository", id: repositoryId } as const;
    const done = await work({ tx, recheck, holder, ...locked });
    if (locked.hasReplacements) await updateSupersededStates(tx, holder, context.clock.now());
    return done;
  });
  if (queued) context.queue.wake("check");
  return result;
}

const MAX_ATTEMPTS = 12;

class VersionConflict extends IbidError {}

export function versionConflict(): IbidError {
  return new VersionConflict("conflict", "The fact kept changing while this request was at work. Try again.");
}

/**
 * Optimistic concurrency: code is read outside the transaction, and the attempt is retried if the fact's version has
 * changed.
 */
export function retryOnConflict<T>(
  context: Context,
  repository: Repository,
  key: string,
  attempt: () => Promise<T>,
): Promise<T> {
  return context.oneAtATime(`fact ${repository.id} ${key}`, async () => {
    for (let count = 1; ; count++) {
      try {
        return await attempt();
      } catch (error) {
        if (!(isIbidError(error) && error instanceof VersionConflict) || count === MAX_ATTEMPTS) throw error;
      }
    }
  });
}

/** Updates the fact if its version is the one that was read, and otherwise throws a `VersionConflict`. */
export async function updateFact(tx: Tx, fact: Fact, data: Prisma.MemoryUpdateManyMutationInput): Promise<Fact> {
  const [updated] = await tx.memory.updateManyAndReturn({
    where: { id: fact.id, version: fact.version },
    data: { ...data, version: { increment: 1 } },
    include: withAuthor,
  });
  if (!updated) throw versionConflict();
  return updated as Fact;
}

/** Votes and earlier wordings cascade. Returns the columns that audit entries and tombstones need. */
export async function deleteFactRows(tx: Tx, repositoryId: bigint, where: Prisma.MemoryWhereInput, take?: number) {
  const rows = await tx.memory.findMany({
    where: { AND: [{ repositoryId }, where] },
    select: {
      id: true,
      repositoryId: true,
      authorId: true,
      state: true,
      text: true,
      globs: true,
      expiresAt: true,
      watchKeys: true,
      replacesIds: true,
      learnedFact: { select: { keys: true } },
    },
    take,
  });
  if (rows.length === 0) return rows;
  const holder = { scope: "repository", id: repositoryId } as const;
  await tx.memory.deleteMany({ where: { id: { in: rows.map(({ id }) => id) } } });
  await inheritReplaced(tx, holder, rows);
  // An earlier wording that outlives its correction is a fact like any other.
  const replacing = rows.filter(({ replacesIds }) => replacesIds.length > 0).map(({ id }) => id);
  if (replacing.length > 0)
    await tx.memory.updateMany({ where: { earlierWordingOf: { in: replacing } }, data: { earlierWordingOf: null } });
  await recordDeletedFacts(tx, repositoryId, rows.length);
  return rows;
}

/** The id of the fact that has this statement key, or null. An expired one is deleted to free the key. */
export async function claimStatement(
  context: Context,
  tx: Tx,
  repositoryId: bigint,
  statementKey: string,
): Promise<string | null> {
  const where = { repositoryId_statementKey: { repositoryId, statementKey } };
  const holder = await tx.memory.findUnique({ where, select: { id: true, expiresAt: true } });
  if (!holder || holder.expiresAt > context.clock.now()) return holder?.id ?? null;
  await deleteFactRows(tx, repositoryId, { id: holder.id });
  return null;
}
