import { z } from "zod";
import { addDays } from "../../base/clock.ts";
import { type AuditFilter, type AuditLog, findAuditEntries } from "../../db/audit-queries.ts";
import { type Actor, requireAdminScope } from "../../domain/access.ts";
import { auditActions, auditRequest } from "../../domain/admin-requests.ts";
import type { Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { time } from "../../domain/responses.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { openScope, type Scope, type ScopeKey } from "../repositories/open-scope.ts";
import { fullName } from "../repositories/repository.ts";
import { slugWithin } from "./repository-name.ts";

export const auditView = z.object({
  id: z.string(),
  action: z.string(),
  actor: z.string(),
  target: z.string(),
  details: z.record(z.string(), z.unknown()),
  /** "owner/name", while it still belongs to the account that it did then. */
  repository: z.string().nullable(),
  createdAt: time,
});

export type AuditView = z.output<typeof auditView>;

/** Newest first. */
export async function listAudit(
  context: Context,
  actor: Actor,
  key: ScopeKey,
  input: unknown,
): Promise<Page<AuditView>> {
  const scope = await openScope(context, actor, key, "oversee");
  requireAdminScope(actor, "read an audit log");
  const { limit, cursor, action, since, until, ...named } = parseRequest(auditRequest, input);
  const list = `audit ${scope.type} ${scope.id}`;
  const last = readCursor<string>(context, list, cursor);
  const slug = named.repository && (await slugWithin(context, scope, named.repository));
  const repository = slug && (await context.db.repository.findUnique({ where: { slug } }));
  if (slug && !repository) return { items: [], nextCursor: null };
  const filter: AuditFilter = {
    actions: action && auditActions.filter((known) => known.startsWith(action)),
    actor: named.actor,
    repository: repository || undefined,
    from: since ? new Date(since) : undefined,
    before: until ? addDays(new Date(until), 1) : undefined,
    after: last ? BigInt(last) : undefined,
  };
  const rows = await findAuditEntries(context.db, logOf(scope), filter, limit + 1);
  const repositories = await context.db.repository.findMany({
    where: { id: { in: rows.flatMap(({ repositoryId }) => repositoryId ?? []) } },
    select: { id: true, name: true, owner: { select: { id: true, login: true } } },
  });
  const items = rows.slice(0, limit).map((row) => {
    const place = repositories.find(({ id, owner }) => id === row.repositoryId && owner.id === row.accountId);
    return {
      id: `${row.id}`,
      action: row.action,
      actor: row.actorLogin,
      target: row.target,
      details: row.details as Record<string, unknown>,
      repository: place ? fullName({ owner: place.owner.login, name: place.name }) : null,
      createdAt: row.createdAt.toISOString(),
    };
  });
  return { items, nextCursor: rows.length > limit ? writeCursor(context, list, items.at(-1)?.id) : null };
}

function logOf(scope: Scope): AuditLog {
  if (scope.type === "user") return { userId: scope.id };
  // Entries from before a transfer stay in the former owner's log.
  if (scope.type === "repository") return { repositoryId: scope.id, accountId: scope.place.accountId as bigint };
  if (scope.type === "organization") return { accountId: scope.id };
  return { enterpriseId: scope.id, accountIds: scope.organizations.map(({ id }) => id) };
}
