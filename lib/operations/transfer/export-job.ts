import { randomUUID } from "node:crypto";
import { IbidError, isRefusal } from "../../base/errors.ts";
import { takeAdvisoryLock } from "../../db/advisory-lock.ts";
import type { Export } from "../../db/generated/client.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { type Actor, personActor } from "../../domain/access.ts";
import { exportRequest } from "../../domain/admin-requests.ts";
import { limits } from "../../domain/limits.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { authorIdOf, openScope, refuseSurface, type ScopeKey } from "../repositories/open-scope.ts";
import { contentsOf, EXPORT_LIFETIME_MS, type ExportView, kindOf, presentExport, scopeKeyOf } from "./export.ts";

const HOUR_MS = 3_600_000;
const IDS_AT_ONCE = 10_000;
/** The memories that a download holds in RAM at once. */
const BATCH_SIZE = 250;
/** Few retries, since someone is watching the progress. */
const MAX_ATTEMPTS = 5;

const onlyKind = { user: "preferences", repository: "facts" } as const;

export async function requestExport(
  context: Context,
  actor: Actor,
  key: ScopeKey,
  input: unknown,
): Promise<ExportView> {
  const scope = await openScope(context, actor, key, "export");
  const request = parseRequest(exportRequest, input);
  if ((scope.type === "user" || scope.type === "repository") && request.kind !== onlyKind[scope.type]) {
    throw new IbidError("invalid_request", `"kind" must be ${onlyKind[scope.type]}: a ${scope.type} has nothing else.`);
  }
  if (request.kind === "preferences") refuseSurface(actor);
  const now = context.clock.now();
  const authorId = await authorIdOf(context, request.user);
  const ofScope = { scopeType: scope.type, scopeId: scope.id };
  const id = randomUUID();
  const row = await context.db.$transaction(async (tx) => {
    // Requests at the same moment are counted one after the other.
    await takeAdvisoryLock(tx, `exports ${scope.type} ${scope.id}`);
    const recent = await tx.export.findMany({
      where: { ...ofScope, createdAt: { gt: new Date(now.getTime() - HOUR_MS) } },
      orderBy: { createdAt: "asc" },
    });
    if (recent[0] && recent.length >= limits.exportsPerHour) throw tooMany(recent[0].createdAt, now);
    const created = await tx.export.create({
      data: {
        ...ofScope,
        id,
        requesterId: scope.actor.userId,
        kind: request.kind === "facts" ? "repository" : "user",
        authorId,
        authorLogin: request.user,
        createdAt: now,
        expiresAt: new Date(now.getTime() + EXPORT_LIFETIME_MS),
      },
    });
    await context.queue.add(tx, "export", id, { exportId: id });
    await audit(context, tx, actor, {
      action: "export.requested",
      targets: [id],
      details: request,
      place: scope.place,
    });
    return created;
  });
  context.queue.wake("export");
  return presentExport(row);
}

function tooMany(oldest: Date, now: Date): IbidError {
  const retryAfterSeconds = Math.ceil((oldest.getTime() + HOUR_MS - now.getTime()) / 1000);
  const detail = `This is past the limit of ${limits.exportsPerHour} exports an hour. Wait ${Math.ceil(retryAfterSeconds / 60)} min.`;
  return new IbidError("rate_limited", detail, { retryAfterSeconds });
}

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
    const details = { kind: kindOf(row), memories: done, user: row.authorLogin ?? undefined };
    const { actor, place } = scope;
    await audit(context, tx, actor, { action: "export.completed", targets: [row.id], details, place });
  });
}
