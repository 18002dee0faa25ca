import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, requireAdminScope, requirePerson } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { idsRequest } from "../../domain/requests.ts";
import { type AuditActor, audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { type InSameTransaction, memoryNotFound } from "../memories/memory-row.ts";
import { evict } from "../memories/open-cache.ts";
import { recordReinstated, recordRemoval } from "../memories/record-activity.ts";
import { leaveTombstones, statementOf } from "../memories/tombstones.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { queueRereading } from "../repositories/request-learning.ts";
import { openFact, refuseMachine, requireFact } from "./fact.ts";
import { deleteFactRows, type Write, writeFacts } from "./write-facts.ts";

const BATCH_SIZE = 500;

interface Deleter {
  actor: AuditActor;
  repository: Pick<Repository, "id" | "account">;
}

export async function deleteFact(context: Context, actor: Actor, id: string): Promise<void> {
  const access = await openFact(context, actor, id, "delete");
  refuseMachine(access, await requireFact(context, access.repository, id), "delete");
  if ((await deleteFactsWhere(context, access, { id })) === 0) throw memoryNotFound();
}

/** Ids of other repositories' facts are ignored. */
export async function deleteSelectedFacts(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const access = await openRepository(context, actor, key, "delete");
  requirePerson(actor, "delete several facts at once");
  requireAdminScope(actor, "delete several facts at once");
  return { deleted: await deleteFactsWhere(context, access, { id: { in: parseRequest(idsRequest, input).ids } }) };
}

export async function deleteAllFacts(context: Context, actor: Actor, key: RepositoryKey) {
  const access = await openRepository(context, actor, key, "deleteAll");
  requireAdminScope(actor, "delete all facts");
  return { deleted: await deleteFactsWhere(context, access, {}) };
}

export async function deleteFactsWhere(
  context: Context,
  deleter: Deleter,
  where: Prisma.MemoryWhereInput,
): Promise<number> {
  for (let total = 0; ; ) {
    const { deleted, full } = await deleteFactBatch(context, deleter, where);
    total += deleted;
    if (!full) return total;
  }
}

/** Deletes one batch. Expired facts are deleted too, but not counted. */
export async function deleteFactBatch(
  context: Context,
  deleter: Deleter,
  where: Prisma.MemoryWhereInput,
  inSameTransaction?: InSameTransaction<number>,
) {
  const { id } = deleter.repository;
  const { rows, deleted } = await writeFacts(context, id, async (write) => {
    const erased = await deleteFactsUnderLock(context, deleter, write, where);
    await recordRemoval(context, write.tx, id, { cause: "deleted", by: deleter.actor.login, count: erased.deleted });
    await inSameTransaction?.(write.tx, erased.deleted);
    return erased;
  });
  evict(context, { scope: "repository", id }, rows);
  return { deleted, full: rows.length >= BATCH_SIZE };
}

/** A corrected fact's earlier wordings go with it. Each statement leaves a tombstone. */
export async function deleteFactsUnderLock(
  context: Context,
  { repository, actor }: Deleter,
  { tx, recheck }: Write,
  where: Prisma.MemoryWhereInput,
) {
  const scoped = { AND: [{ repositoryId: repository.id }, where] };
  const ids = (await tx.memory.findMany({ where: scoped, select: { id: true }, take: BATCH_SIZE })).map(({ id }) => id);
  await recordReinstated(context, tx, repository.id, ids, actor.login);
  const rows = await deleteFactRows(tx, repository.id, {
    OR: [{ id: { in: ids } }, { earlierWordingOf: { in: ids } }],
  });
  const live = rows.filter(({ expiresAt }) => expiresAt > context.clock.now());
  const learnedFacts = live.flatMap(
    ({ learnedFact, repositoryId }) => learnedFact?.keys.map((key) => ({ repositoryId, key })) ?? [],
  );
  await leaveTombstones(context, tx, [...live.map(statementOf), ...learnedFacts]);
  const targets = live.map(({ id }) => id);
  await audit(context, tx, actor, { action: "memory.deleted", targets, place: placeOfRepository(repository) });
  // Deleting a learned fact restores what it replaced, which its file may no longer say. So read the files again.
  if (rows.some(({ learnedFact, replacesIds }) => learnedFact && replacesIds.length > 0))
    await queueRereading(context, tx, repository.id);
  await recheck(rows);
  return { rows, deleted: live.length };
}
