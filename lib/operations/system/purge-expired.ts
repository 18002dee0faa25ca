import { addDays, dayOf } from "../../base/clock.ts";
import type { Context } from "../context.ts";
import { deleteFactRows, writeFacts } from "../facts/write-facts.ts";
import { recordRemoval } from "../memories/record-activity.ts";
import { writePreferences } from "../preferences/preference.ts";

const BATCH_SIZE = 500;
/** GitHub redelivers for three days, so an id is needed no longer than that. */
const DELIVERY_DAYS = 7;
const ACTIVITY_DAYS = 90;
const FAILED_JOB_DAYS = 30;

/** Short transactions, so that requests get their turn on the embedded database's one connection. */
async function inBatches(removeBatch: (limit: number) => Promise<{ count: number }>, size = BATCH_SIZE): Promise<void> {
  while ((await removeBatch(size)).count === size);
}

/** Deletes expired rows. Queries already filter them out. */
export async function purgeExpired(context: Context): Promise<void> {
  const { db } = context;
  const now = context.clock.now();
  const expired = { expiresAt: { lte: now } };
  for (const { repositoryId } of await db.memory.groupBy({ by: ["repositoryId"], where: expired })) {
    if (repositoryId === null) continue;
    await inBatches((limit) =>
      writeFacts(context, repositoryId, async ({ tx, recheck }) => {
        const removed = await deleteFactRows(tx, repositoryId, expired, limit);
        await recordRemoval(context, tx, repositoryId, { cause: "expired", count: removed.length });
        await recheck(removed);
        return { count: removed.length };
      }),
    );
  }
  for (const { authorId } of await db.memory.groupBy({ by: ["authorId"], where: { scope: "user", ...expired } })) {
    if (authorId === null) continue;
    const where = { scope: "user", authorId, ...expired } as const;
    await inBatches((limit) => writePreferences(context, authorId, (tx) => tx.memory.deleteMany({ where, limit })));
  }
  await inBatches((limit) => db.note.deleteMany({ where: expired, limit }));
  await inBatches((limit) => db.token.deleteMany({ where: expired, limit }));
  await inBatches((limit) => db.session.deleteMany({ where: expired, limit }));
  await inBatches((limit) => db.login.deleteMany({ where: expired, limit }));
  await inBatches((limit) => db.export.deleteMany({ where: expired, limit }), 5);
  const past = { createdAt: { lt: addDays(now, -ACTIVITY_DAYS) } };
  await inBatches((limit) => db.activity.deleteMany({ where: past, limit }));
  const longAgo = { day: { lt: dayOf(now) - ACTIVITY_DAYS } };
  await inBatches((limit) => db.usageCount.deleteMany({ where: longAgo, limit }));
  await inBatches((limit) => db.repositoryUsage.deleteMany({ where: longAgo, limit }));
  const settled = { state: { not: "waiting" }, receivedAt: { lt: addDays(now, -DELIVERY_DAYS) } } as const;
  await inBatches((limit) => db.delivery.deleteMany({ where: settled, limit }));
  const longFailed = { failedAt: { lt: addDays(now, -FAILED_JOB_DAYS) } };
  await inBatches((limit) => db.failedJob.deleteMany({ where: longFailed, limit }));
}
