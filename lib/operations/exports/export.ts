import { IbidError, isIbidError } from "../../base/errors.ts";
import type { Export, Prisma } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import type { Kind } from "../../domain/policy.ts";
import type { Context } from "../context.ts";
import { memoriesOf, openScope, type Scope, type ScopeKey, unexpired } from "../entities/open-scope.ts";

/** How long an export can be downloaded, and how long its job may take to start. */
export const EXPORT_LIFETIME_MS = 2 * 3_600_000;

export interface ExportView {
  id: string;
  state: Export["state"];
  kind: Kind;
  /** The one person that it is narrowed to. */
  user: string | null;
  /** Memories gathered so far, and in all. */
  done: number;
  total: number;
  createdAt: string;
  expiresAt: string;
}

export function kindOf(row: Export): Kind {
  return row.kind === "user" ? "preferences" : "facts";
}

export function presentExport(row: Export): ExportView {
  const { id, state, done, total, createdAt, expiresAt } = row;
  return {
    id,
    state,
    kind: kindOf(row),
    user: row.authorLogin,
    done,
    total,
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt.toISOString(),
  };
}

export function scopeKeyOf({ scopeType, scopeId }: Export): ScopeKey {
  return { type: scopeType, name: scopeId } as ScopeKey;
}

export function contentsOf(context: Context, scope: Scope, row: Export): Prisma.MemoryWhereInput {
  return { AND: [memoriesOf(scope, kindOf(row)), unexpired(context), { authorId: row.authorId ?? undefined }] };
}

/** To anyone but its requester an export does not exist, nor to them once they cannot see what it is of. */
export async function openExport(context: Context, actor: Actor, id: string) {
  const notFound = () =>
    new IbidError("not_found", "No such export. An export is its requester's alone, for two hours.");
  const where = { id, expiresAt: { gt: context.clock.now() } };
  const row = isId(id) ? await context.db.export.findUnique({ where }) : null;
  if (!row || row.requesterId !== actor.userId) throw notFound();
  const scope = await openScope(context, actor, scopeKeyOf(row), "export").catch((error) => {
    throw isIbidError(error, "not_found") ? notFound() : error;
  });
  return { row, scope, contents: contentsOf(context, scope, row) };
}

export async function getExport(context: Context, actor: Actor, id: string): Promise<ExportView> {
  return presentExport((await openExport(context, actor, id)).row);
}

/** The viewer's own exports of one scope that can still be downloaded, newest first. */
export async function listExports(context: Context, actor: Actor, key: ScopeKey): Promise<ExportView[]> {
  const scope = await openScope(context, actor, key, "export");
  const rows = await context.db.export.findMany({
    where: {
      scopeType: scope.type,
      scopeId: scope.id,
      requesterId: scope.actor.userId,
      expiresAt: { gt: context.clock.now() },
    },
    orderBy: { createdAt: "desc" },
  });
  return rows.map(presentExport);
}
