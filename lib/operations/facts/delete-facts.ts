import type { Tx } from "../../db/database.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, requireAdminScope, requirePerson } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { idsRequest } from "../../domain/requests.ts";
import { type AuditActor, type AuditEvent, audit, placeOfRepository } from "../accounts/audit.ts";
import { type DeletionLog, deletionLog } from "../accounts/deletion-log.ts";
import type { Context } from "../context.ts";
import { type InSameTransaction, memoryNotFound } from "../memories/memory-row.ts";
import { evict } from "../memories/open-cache.ts";
import { recordReinstated, recordRemoval } from "../memories/record-activity.ts";
import { markRejected } from "../memories/retired-statements.ts";
import { leaveTombstones, statementOf } from "../memories/tombstones.ts";
import { type Access, openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { fullName } from "../repositories/repository.ts";
import { queueRereading } from "../repositories/request-learning.ts";
import { openFact, refuseMachine, requireFact } from "./fact.ts";
import { deleteFactRows, type Write, writeFacts } from "./write-facts.ts";

const BATCH_SIZE = 500;

interface Deleter {
  actor: AuditActor;
  repository: Parameters<typeof placeOfRepository>[0];
  /** For a bulk delete. Without it, each fact gets an audit entry. */
  log?: DeletionLog;
  details?: AuditEvent["details"];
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
  const { ids } = parseRequest(idsRequest, input);
  const deleter = ids.length > 1 ? inBulk(context, access) : access;
  return { deleted: await deleteFactsWhere(context, deleter, { id: { in: ids } }) };
}

export async function deleteAllFacts(context: Context, actor: Actor, key: RepositoryKey) {
  const access = await openRepository(context, actor, key, "deleteAll");
  requireAdminScope(actor, "delete all facts");
  return { deleted: await deleteFactsWhere(context, inBulk(context, access), {}) };
}

export function inBulk(context: Context, { actor, repository, details }: Access & Deleter): Deleter {
  const event = { target: fullName(repository), details, place: placeOfRepository(repository) };
  return { actor, repository, log: deletionLog(context, actor, { action: "memory.deleted", ...event }) };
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
    const author = await otherAuthorOf(write.tx, deleter.actor, erased.rows);
    await recordRemoval(context, write.tx, id, {
      cause: "deleted",
      by: deleter.actor.login,
      count: erased.deleted,
      author,
    });
    await inSameTransaction?.(write.tx, erased.deleted);
    return erased;
  });
  evict(context, { scope: "repository", id }, rows);
  return { deleted, full: rows.length >= BATCH_SIZE };
}

/** The login of the one person who wrote all of these, unless that is the actor. */
async function otherAuthorOf(tx: Tx, actor: AuditActor, rows: { authorId: bigint | null }[]) {
  const [id, ...others] = new Set(rows.map(({ authorId }) => authorId));
  if (!id || id === actor.userId || others.length > 0) return undefined;
  return (await tx.user.findUniqueOrThrow({ where: { id } })).login;
}

/** A corrected fact's earlier wordings go with it. Each statement leaves a tombstone. */
export async function deleteFactsUnderLock(
  context: Context,
  { repository, actor, log, details }: Deleter,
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
  // To delete a suggestion by its id is to reject it. A bulk delete judges none, so an export can undo it.
  if (where.id) await markRejected(context, tx, live);
  const place = placeOfRepository(repository);
  if (log)
    await log(
      tx,
      live.map(({ authorId }) => ({ place, authorId })),
    );
  else await audit(context, tx, actor, { action: "memory.deleted", targets: live.map(({ id }) => id), details, place });
  // Deleting a learned fact restores what it replaced, which its file may no longer say. So read the files again.
  if (rows.some(({ learnedFact, replacesIds }) => learnedFact && replacesIds.length > 0))
    await queueRereading(context, tx, repository.id);
  await recheck(rows);
  return { rows, deleted: live.length };
}
