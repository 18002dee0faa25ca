import { randomUUID } from "node:crypto";
import { IbidError } from "../../base/errors.ts";
import { takeAdvisoryLock } from "../../db/advisory-lock.ts";
import type { Actor } from "../../domain/access.ts";
import { exportRequest } from "../../domain/admin-requests.ts";
import { limits } from "../../domain/limits.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { authorIdOf, openScope, refuseSurface, type ScopeKey } from "../repositories/open-scope.ts";
import { EXPORT_LIFETIME_MS, type ExportView, presentExport } from "./export.ts";

const HOUR_MS = 3_600_000;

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
