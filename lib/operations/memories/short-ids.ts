import { IbidError, isIbidError } from "../../base/errors.ts";
import type { Actor } from "../../domain/access.ts";
import type { Context } from "../context.ts";
import { openRepository } from "../repositories/open-repository.ts";

/** The full id for a short one. Any other id is returned as it is, for the operation to find or refuse. */
export async function fullId(context: Context, actor: Actor, id: string): Promise<string> {
  if (!/^[0-9a-f]{8}$/.test(id)) return id;
  // A range uses the primary key under any collation, where LIKE would not.
  const range = { gte: `${id}-0000-0000-0000-000000000000`, lte: `${id}-ffff-ffff-ffff-ffffffffffff` };
  const select = { id: true, repositoryId: true, authorId: true };
  const rows = await context.db.memory.findMany({ where: { id: range }, select });
  if (rows.length <= 1) return rows[0]?.id ?? id;

  // What the actor cannot see must neither get in the way nor be revealed.
  const seen: string[] = [];
  for (const { id: full, repositoryId, authorId } of rows) {
    const isSeen = repositoryId
      ? await openRepository(context, actor, repositoryId, "recall").catch((error) =>
          isIbidError(error, "not_found", "forbidden") ? false : Promise.reject(error),
        )
      : authorId === actor.userId;
    if (isSeen) seen.push(full);
  }
  if (seen.length > 1)
    throw new IbidError("conflict", "Two memories have this short id. Give the full one, from `ibid list`.");
  return seen[0] ?? id;
}

export async function withFullReplaces<Request extends { replaces?: string | string[] }>(
  context: Context,
  actor: Actor,
  request: Request,
): Promise<Request> {
  if (!request.replaces) return request;
  return { ...request, replaces: await Promise.all([request.replaces].flat().map((id) => fullId(context, actor, id))) };
}
