import { Prisma } from "../../db/generated/client.ts";
import type { Actor, PersonActor } from "../../domain/access.ts";
import type { MemoryState, MemoryView, Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { preferenceListRequest } from "../../domain/requests.ts";
import { mayBeId, searchWords } from "../../domain/search-words.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { billingNames, type MemoryRow, withAuthor } from "../memories/memory-row.ts";
import { oneWithUsage, withDayOfUse, withUsage } from "../memories/usage.ts";
import { unexpired } from "../repositories/open-scope.ts";
import { findPreference, openOwnPreferences, presentPreference, viewPreference } from "./preference.ts";
import { type Owned, presentOwned } from "./present-owned.ts";

const byUsefulness: Prisma.MemoryOrderByWithRelationInput[] = [{ usefulness: "desc" }, { id: "desc" }];

function preferencesOf(context: Context, actor: PersonActor): Prisma.MemoryWhereInput {
  return { scope: "user", authorId: actor.userId, ...unexpired(context) };
}

export async function getPreference(context: Context, actor: Actor, id: string): Promise<MemoryView> {
  const { row, entity } = await findPreference(context, actor, id, "oversee");
  if (!entity) return oneWithUsage(context, await viewPreference(context, row));
  const [owned] = await presentOwned(context, entity, [{ ...row, repository: null }]);
  return withDayOfUse(await oneWithUsage(context, (owned as Owned).view));
}

/** A person's own, by usefulness, whichever entity owns them. */
export async function listPreferences(context: Context, asker: Actor, input: unknown): Promise<Page<MemoryView>> {
  const actor = openOwnPreferences(asker);
  const { state, verification, subject, q, limit, cursor } = parseRequest(preferenceListRequest, input);
  const list = `preferences ${actor.userId}`;
  const after = readCursor<{ usefulness: number; id: string }>(context, list, cursor);
  const onward = after && [
    { usefulness: { lt: after.usefulness } },
    { usefulness: after.usefulness, id: { lt: after.id } },
  ];
  const words = searchWords(q).map(({ text }) => {
    const escaped = text.replace(/[\\%_]/g, "\\$&");
    const holds = { contains: escaped, mode: "insensitive" } as const;
    const isId = mayBeId(text) ? [{ id: { startsWith: escaped.toLowerCase() } }] : [];
    return { OR: [{ text: holds }, { subject: holds }, { reason: holds }, ...isId] };
  });
  const rows = (await context.db.memory.findMany({
    where: { ...preferencesOf(context, actor), state, verification, subject, OR: onward, AND: words },
    include: withAuthor,
    orderBy: byUsefulness,
    take: limit + 1,
  })) as MemoryRow[];
  const ownerOf = billingNames(context);
  const views = rows.slice(0, limit).map(async (row) => presentPreference(context, row, await ownerOf(row)));
  const last = rows.length > limit && rows[limit - 1];
  return {
    items: await withUsage(context, await Promise.all(views)),
    nextCursor: last ? writeCursor(context, list, { usefulness: last.usefulness, id: last.id }) : null,
  };
}

/** A page of the list, with the counts that the settings page shows around it. */
export async function browsePreferences(context: Context, actor: Actor, input: unknown) {
  const page = await listPreferences(context, actor, input);
  const where = preferencesOf(context, openOwnPreferences(actor));
  const counts = await context.db.memory.groupBy({ by: ["state"], where, _count: true });
  const countByState: Partial<Record<MemoryState, number>> = {};
  for (const { state, _count } of counts) countByState[state] = _count;
  const flagged = await context.db.memory.findMany({
    where: { ...where, OR: [{ pendingEdit: { not: Prisma.DbNull } }, { stateBeforeSecret: { not: null } }] },
    select: { id: true, text: true, stateBeforeSecret: true },
    orderBy: byUsefulness,
    take: 20,
  });
  return {
    ...page,
    countByState,
    withPendingEdits: flagged
      .filter(({ stateBeforeSecret }) => !stateBeforeSecret)
      .map(({ id, text }) => ({ id, text })),
    holdSecrets: flagged.some(({ stateBeforeSecret }) => stateBeforeSecret),
  };
}
