import type { Prisma } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import { idsRequest, parseRequest } from "../../domain/requests.ts";
import { audit } from "../audit.ts";
import type { Context } from "../context.ts";
import { type Access, openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { factNotFound, liveFactsOf, openFact } from "./fact.ts";
import { type Alongside, removeFacts, writeFacts } from "./write-facts.ts";

const BATCH_SIZE = 500;

export async function deleteFact(context: Context, actor: Actor, id: string): Promise<void> {
  const deleted = await eraseFacts(context, await openFact(context, actor, id, "change"), { id });
  if (deleted === 0) throw factNotFound();
}

/** Ids of other repositories' facts are passed over. */
export async function deleteSelectedFacts(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const access = await openRepository(context, actor, key, "change");
  return { deleted: await eraseFacts(context, access, { id: { in: parseRequest(idsRequest, input).ids } }) };
}

export async function deleteAllFacts(context: Context, actor: Actor, key: RepositoryKey) {
  const access = await openRepository(context, actor, key, "deleteAll");
  let deleted = 0;
  for (;;) {
    const count = await eraseFacts(context, access, {});
    deleted += count;
    if (count < BATCH_SIZE) return { deleted };
  }
}

/** Deletes one batch, and leaves a tombstone for each statement. */
export function eraseFacts(
  context: Context,
  { repository, actor }: Access,
  where: Prisma.MemoryWhereInput,
  alongside?: Alongside<number>,
): Promise<number> {
  return writeFacts(context, repository.id, async ({ tx, recheck }) => {
    const rows = await removeFacts(tx, repository.id, { AND: [liveFactsOf(context, repository), where] }, BATCH_SIZE);
    const hashes = rows.map(({ statementKey }) => context.keyring.keyedHash(statementKey));
    await tx.tombstone.deleteMany({ where: { repositoryId: repository.id, keyedHash: { in: hashes } } });
    const deletedAt = context.clock.now();
    await tx.tombstone.createMany({
      data: hashes.map((keyedHash) => ({ repositoryId: repository.id, keyedHash, deletedAt })),
    });
    await audit(context, tx, actor, { action: "memory.deleted", targets: rows.map(({ id }) => id), repository });
    await recheck(rows);
    await alongside?.(tx, rows.length);
    return rows.length;
  });
}
