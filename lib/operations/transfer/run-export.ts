import { isRefusal } from "../../base/errors.ts";
import type { Export } from "../../db/generated/client.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { personActor } from "../../domain/access.ts";
import { audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { openScope } from "../repositories/open-scope.ts";
import { contentsOf, EXPORT_LIFETIME_MS, kindOf, scopeKeyOf } from "./export.ts";

const IDS_AT_ONCE = 10_000;
/** The memories that a download holds in RAM at once. */
const BATCH_SIZE = 250;
/** Few retries, since someone is watching the progress. */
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
  let after = last?.memoryIds.at(-1);
  let done = row.done;
  for (;;) {
    const found = await db.memory.findMany({
      where: { AND: [contents, { id: { gt: after } }] },
      select: { id: true },
      orderBy: { id: "asc" },
      take: IDS_AT_ONCE,
    });
    if (found.length === 0) break;
    const ids = found.map(({ id }) => id);
    const data = [];
    for (let from = 0; from < ids.length; from += BATCH_SIZE) {
      data.push({ position: done + from, memoryIds: ids.slice(from, from + BATCH_SIZE) });
    }
    after = ids.at(-1);
    done += ids.length;
    await db.export.update({ where, data: { done, batches: { createMany: { data } } } });
  }

  await db.$transaction(async (tx) => {
    const expiresAt = new Date(context.clock.now().getTime() + EXPORT_LIFETIME_MS);
    await tx.export.update({ where, data: { state: "ready", total: done, expiresAt } });
    const details = { kind: kindOf(row), memories: done };
    const { actor, place } = scope;
    await audit(context, tx, actor, { action: "export.completed", targets: [row.id], details, place });
  });
}
