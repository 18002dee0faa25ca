import { addDays } from "../../base/clock.ts";
import { retentionOf } from "../../domain/retention.ts";
import type { Context } from "../context.ts";
import { writeFacts } from "../facts/write-facts.ts";
import { loadRepository, type Repository } from "../repositories/repository.ts";
import { mayLearn } from "../repositories/request-learning.ts";

/** A smaller extension is not worth a write and the cache reload that follows. */
const LEAST_GAIN_DAYS = 2;

/** Extends the expiry of each fact that a file on the default branch still states. */
export async function renewFacts(context: Context, repository: Repository): Promise<void> {
  const expiresAt = addDays(context.clock.now(), retentionOf(repository.account).days);
  const where = {
    repositoryId: repository.id,
    learnedFact: { repositoryId: repository.id, standing: true },
    expiresAt: { lt: addDays(expiresAt, -LEAST_GAIN_DAYS) },
    // Its lines may have gone in a push that has not been read yet. A stale rule that still stands is a line to fix.
    NOT: { verification: "stale" as const, placements: { array_contains: [{ status: "gone" }] } },
  };
  if (!(await context.db.memory.findFirst({ where, select: { id: true } }))) return;
  await writeFacts(context, repository.id, ({ tx }) => tx.memory.updateMany({ where, data: { expiresAt } }));
}

/** It reads no code, since every push that changed those files has been processed. */
export async function renewAllFacts(context: Context): Promise<void> {
  const groups = await context.db.learnedFact.groupBy({ by: ["repositoryId"], where: { standing: true } });
  for (const { repositoryId } of groups) {
    const repository = await loadRepository(context, { id: repositoryId });
    if (repository && mayLearn(repository)) await renewFacts(context, repository);
  }
}
