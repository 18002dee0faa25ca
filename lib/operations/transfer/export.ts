import { z } from "zod";
import { IbidError, isIbidError } from "../../base/errors.ts";
import type { Export, Prisma } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import { exportRequest } from "../../domain/admin-requests.ts";
import { isId } from "../../domain/fields.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Kind } from "../../domain/policy.ts";
import { time } from "../../domain/responses.ts";
import type { Context } from "../context.ts";
import { authorIdOf, memoriesOf, openScope, type Scope, type ScopeKey, unexpired } from "../repositories/open-scope.ts";

/** How long an export can be downloaded, and how long its job may take to start. */
export const EXPORT_LIFETIME_MS = 2 * 3_600_000;
const BATCHES_COUNTED_AT_ONCE = 20;

export const exportView = z.object({
  id: z.string(),
  state: z.enum(["running", "ready", "failed"]),
  kind: z.enum(["facts", "preferences"]),
  user: z.string().nullable().describe("The one person that it is narrowed to."),
  done: z.int().describe("The memories gathered so far."),
  total: z.int().describe("While it runs, how many there are to gather. Once ready, how many are left to download."),
  createdAt: time,
  expiresAt: time,
});

export type ExportView = z.output<typeof exportView>;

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

/** Anyone but its requester gets `not_found`, and so do they once they lose access to its scope. */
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

/** The ids that an export gathered, in order, from this many batches at a time. */
export async function* gatheredIds(context: Context, exportId: string, take: number) {
  for (let after = -1; ; ) {
    const where = { exportId, position: { gt: after } };
    const batches = await context.db.exportBatch.findMany({ where, orderBy: { position: "asc" }, take });
    const last = batches.at(-1);
    if (!last) return;
    after = last.position;
    yield batches.flatMap(({ memoryIds }) => memoryIds);
  }
}

/** How many of the memories that an export gathered are still there to download. */
export async function countLeft(context: Context, exportId: string, contents: Prisma.MemoryWhereInput) {
  let left = 0;
  for await (const ids of gatheredIds(context, exportId, BATCHES_COUNTED_AT_ONCE))
    left += await context.db.memory.count({ where: { AND: [{ id: { in: ids } }, contents] } });
  return left;
}

async function presentAsItIs(context: Context, scope: Scope, row: Export): Promise<ExportView> {
  if (row.state !== "ready") return presentExport(row);
  return presentExport({ ...row, total: await countLeft(context, row.id, contentsOf(context, scope, row)) });
}

export async function getExport(context: Context, actor: Actor, id: string): Promise<ExportView> {
  const { row, scope } = await openExport(context, actor, id);
  return presentAsItIs(context, scope, row);
}

/**
 * The viewer's unexpired exports of one scope, newest first. With `holding` (a kind, and perhaps a person), it lists
 * instead the exports of any scope that a delete of those memories would shrink.
 */
export async function listExports(
  context: Context,
  actor: Actor,
  key: ScopeKey,
  holding?: unknown,
): Promise<ExportView[]> {
  const scope = await openScope(context, actor, key, "export");
  const rows = await context.db.export.findMany({
    where: { requesterId: scope.actor.userId, expiresAt: { gt: context.clock.now() } },
    orderBy: { createdAt: "desc" },
  });
  if (holding) return exportsHolding(context, scope, rows, holding);
  return Promise.all(rows.filter((row) => isOf(scope, row)).map((row) => presentAsItIs(context, scope, row)));
}

function isOf({ type, id }: Scope, { scopeType, scopeId }: Export): boolean {
  return scopeType === type && scopeId === id;
}

async function exportsHolding(context: Context, scope: Scope, rows: Export[], input: unknown): Promise<ExportView[]> {
  const { kind, user } = parseRequest(exportRequest, input);
  const memories = { AND: [memoriesOf(scope, kind), { authorId: await authorIdOf(context, user) }] };
  const views: ExportView[] = [];
  for (const row of rows.filter((each) => kindOf(each) === kind && each.state !== "failed")) {
    const exported = isOf(scope, row)
      ? scope
      : await openScope(context, scope.actor, scopeKeyOf(row), "export").catch(nullIfDenied);
    if (!exported) continue;
    const shared = { AND: [memories, contentsOf(context, exported, row)] };
    const count =
      row.state === "ready" ? countLeft(context, row.id, shared) : context.db.memory.count({ where: shared });
    if ((await count) > 0) views.push(await presentAsItIs(context, exported, row));
  }
  return views;
}

function nullIfDenied(error: unknown): null {
  if (isIbidError(error, "not_found", "forbidden")) return null;
  throw error;
}
