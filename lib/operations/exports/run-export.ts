import { isRefusal } from "../../base/errors.ts";
import type { Export } from "../../db/generated/client.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { personActor } from "../../domain/access.ts";
import { audit } from "../audit/audit.ts";
import type { Context } from "../context.ts";
import { openScope } from "../entities/open-scope.ts";
import { contentsOf, EXPORT_LIFETIME_MS, kindOf, scopeKeyOf } from "./export.ts";

const BATCH_SIZE = 500;
/** Someone is watching its progress, and would rather be told than wait for hours. */
const MAX_ATTEMPTS = 5;

/** Gathers the ids of an export's memories, a batch at a time. A retry goes on where the last attempt stopped. */
export async function runExport(
  context: Context,
  { exportId: id }: JobData["export"],
  attempt: Attempt,
): Promise<void> {
  const row = await context.db.export.findUnique({ where: { id, state: "running" } });
  if (!row) return;
  try {
    await gather(context, row);
  } catch (error) {
    if (!isRefusal(error) && !attempt.last && attempt.count < MAX_ATTEMPTS) throw error;
    context.log.warn({ error, exportId: id }, "an export failed");
    await context.db.export.updateMany({ where: { id }, data: { state: "failed" } });
  }
}

async function gather(context: Context, row: Export): Promise<void> {
  const { db } = context;
  const requester = await db.user.findUniqueOrThrow({ where: { id: row.requesterId } });
  const scope = await openScope(context, personActor(requester.id, requester.login), scopeKeyOf(row), "export");
  const contents = contentsOf(context, scope, row);
  const where = { id: row.id };
  await db.export.update({ where, data: { total: await db.memory.count({ where: contents }) } });

  const last = await db.exportBatch.findFirst({ where: { exportId: row.id }, orderBy: { position: "desc" } });
  let [after, done] = [last?.memoryIds.at(-1), row.done];
  for (;;) {
    const found = await db.memory.findMany({
      where: { AND: [contents, { id: { gt: after } }] },
      select: { id: true },
      orderBy: { id: "asc" },
      take: BATCH_SIZE,
    });
    if (found.length === 0) break;
    const batch = { position: done, memoryIds: found.map(({ id }) => id) };
    [after, done] = [batch.memoryIds.at(-1), done + found.length];
    await db.export.update({ where, data: { done, batches: { create: batch } } });
  }

  await db.$transaction(async (tx) => {
    const expiresAt = new Date(context.clock.now().getTime() + EXPORT_LIFETIME_MS);
    await tx.export.update({ where, data: { state: "ready", total: done, expiresAt } });
    const details = { kind: kindOf(row), memories: done };
    await audit(context, tx, scope.actor, {
      action: "export.completed",
      targets: [row.id],
      details,
      place: scope.place,
    });
  });
}
