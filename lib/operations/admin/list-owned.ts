import { type Billed, listAuthors } from "../../db/count-queries.ts";
import type { Actor } from "../../domain/access.ts";
import { ownedListRequest, peopleRequest } from "../../domain/admin-requests.ts";
import type { Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Kind } from "../../domain/policy.ts";
import { type EntityKey, openEntity } from "../accounts/open-entity.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { withDayOfUse, withUsage } from "../memories/usage.ts";
import { type OwnedView, presentOwned, withOwners } from "../preferences/present-owned.ts";
import { authorIdOf, holdingsOf, memoriesOf, unexpired } from "../repositories/open-scope.ts";
import { listFactsOf } from "./list-owned-facts.ts";

/** The preferences that an entity owns, or the facts of its repositories, in every state unless one is asked for. */
export async function listOwned(
  context: Context,
  actor: Actor,
  key: EntityKey,
  kind: Kind,
  input: unknown,
): Promise<Page<OwnedView>> {
  const entity = await openEntity(context, actor, key, "oversee");
  if (kind === "facts") return listFactsOf(context, entity, input);
  const owned = memoriesOf(entity, kind);
  const { limit, cursor, user, state } = parseRequest(ownedListRequest, input);
  const list = `${kind} ${entity.type} ${entity.id}`;
  const filter = {
    authorId: await authorIdOf(context, user),
    state,
    id: { gt: readCursor<string>(context, list, cursor) },
  };
  const rows = await context.db.memory.findMany({
    where: { AND: [owned, unexpired(context), filter] },
    include: withOwners,
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  const views = (await presentOwned(context, entity, rows.slice(0, limit))).map(({ view }) => view);
  const items = (await withUsage(context, views)).map(withDayOfUse);
  return { items, nextCursor: rows.length > limit ? writeCursor(context, list, items.at(-1)?.id) : null };
}

/** The people whose preferences or notes the entity owns, by login. */
export async function listPeople(
  context: Context,
  actor: Actor,
  key: EntityKey,
  input: unknown,
): Promise<Page<{ login: string; preferences: number; notes: number }>> {
  const entity = await openEntity(context, actor, key, "oversee");
  const owned = holdingsOf(entity, "preferences") as Billed;
  const { limit, cursor, q } = parseRequest(peopleRequest, input);
  const list = `people ${entity.type} ${entity.id}`;
  const after = readCursor<string>(context, list, cursor);
  const people = await listAuthors(context.db, owned, context.clock.now(), { search: q, after, take: limit + 1 });
  const items = people.slice(0, limit);
  return { items, nextCursor: people.length > limit ? writeCursor(context, list, items.at(-1)?.login) : null };
}
