import { addDays } from "../../base/clock.ts";
import { retentionOf } from "../../domain/retention.ts";
import type { Context } from "../context.ts";
import { writeFacts } from "../facts/write-facts.ts";
import { loadRepository, type Repository } from "../repositories/repository.ts";
import { mayLearn } from "../repositories/request-learning.ts";

/** Less than this is not worth a write, and the reload of the index that follows it. */
const LEAST_GAIN_DAYS = 2;

/** Gives a full period to each fact that one of the default branch's files still states. */
export async function renewFacts(context: Context, repository: Repository): Promise<void> {
  const expiresAt = addDays(context.clock.now(), retentionOf(repository.account).days);
  const where = {
    repositoryId: repository.id,
    learnedFact: { repositoryId: repository.id, standing: true },
    expiresAt: { lt: addDays(expiresAt, -LEAST_GAIN_DAYS) },
    // Its lines may have gone in a push that has not been read yet.
    verification: { not: "stale" as const },
  };
  if (!(await context.db.memory.findFirst({ where, select: { id: true } }))) return;
  await writeFacts(context, repository.id, ({ tx }) => tx.memory.updateMany({ where, data: { expiresAt } }));
}

/** It needs no code: every push that changes those files has been read. */
export async function renewAllFacts(context: Context): Promise<void> {
  for (const { repositoryId } of await context.db.learnedFact.groupBy({
    by: ["repositoryId"],
    where: { standing: true },
  })) {
    const repository = await loadRepository(context, { id: repositoryId });
    if (repository && mayLearn(repository)) await renewFacts(context, repository);
  }
}
