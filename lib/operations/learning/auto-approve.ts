import type { Tx } from "../../db/database.ts";
import { type AuditActor, audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import type { Fact } from "../facts/fact.ts";
import { recordActivity } from "../memories/record-activity.ts";
import type { Repository } from "../repositories/repository.ts";
import { isUndecided } from "./review-comment.ts";

/** Whether another writer stated this suggestion on another pull request. Two such comments approve it. */
export async function isStatedByAnotherWriter(
  db: Tx,
  repository: Repository,
  fact: Fact,
  voice: { userId: bigint; pullNumber: number },
): Promise<boolean> {
  if (repository.requireApproval || !isUndecided(fact)) return false;
  const others = { authorId: { not: voice.userId }, pullNumber: { not: voice.pullNumber } };
  return (
    (await db.reviewComment.count({ where: { memoryId: fact.id, state: "taught", byModel: false, ...others } })) > 0
  );
}

/** Approves the suggestion. Call it under the repository's lock. */
export async function activate(
  context: Context,
  tx: Tx,
  repository: Repository,
  fact: Fact,
  writer: AuditActor,
  pullNumber: number,
): Promise<Fact> {
  await tx.memory.updateMany({ where: { id: fact.id }, data: { state: "active" } });
  const details = { pullNumber };
  const place = placeOfRepository(repository);
  await audit(context, tx, writer, { action: "memory.approved", targets: [fact.id], details, place });
  await recordActivity(context, tx, fact, { cause: "seconded", by: writer.login, pullNumber });
  return { ...fact, state: "active" };
}
