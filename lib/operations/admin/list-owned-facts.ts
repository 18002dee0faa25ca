import { IbidError } from "../../base/errors.ts";
import {
  type FactPosition,
  findCandidates,
  findOwnedFacts,
  findSearchEnd,
  matchAsShown,
  type OwnedFactFilter,
} from "../../db/owned-fact-queries.ts";
import { type Actor, roleAllows } from "../../domain/access.ts";
import { ownedFactsRequest } from "../../domain/admin-requests.ts";
import type { Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { withSecretsMasked } from "../../domain/stored-secrets.ts";
import { unlessUnavailable } from "../../github/failures.ts";
import { type Entity, type EntityKey, openEntity } from "../accounts/open-entity.ts";
import { ownsOrganization } from "../accounts/organizations.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import type { MemoryRow } from "../memories/memory-row.ts";
import { withUsage } from "../memories/usage.ts";
import { type OwnedView, presentOwned, withOwners } from "../preferences/present-owned.ts";
import { roleIn } from "../repositories/open-repository.ts";
import { authorIdOf } from "../repositories/open-scope.ts";
import { loadRepository } from "../repositories/repository.ts";
import { slugWithin } from "./repository-name.ts";

/** Newest first, and in every state unless one is asked for. */
export async function listFactsOf(context: Context, entity: Entity, input: unknown): Promise<Page<OwnedView>> {
  const { limit, cursor, user, author = user, repository, ...request } = parseRequest(ownedFactsRequest, input);
  if (user && user !== author) throw new IbidError("invalid_request", 'Give "author" or "user", not both.');
  const filter: OwnedFactFilter = {
    accountIds: entity.organizations.map(({ id }) => id),
    slug: repository && (await slugWithin(context, entity, repository)),
    authorId: await authorIdOf(context, author),
    source: request.source,
    state: request.state,
    verdict: request.verification,
    neverDelivered: request.delivered === "never",
    search: request.q,
  };
  const list = `newest facts ${entity.type} ${entity.id}`;
  const now = context.clock.now();
  const views: OwnedView[] = [];
  const start = readCursor<FactPosition>(context, list, cursor);
  const candidates = await findCandidates(context.db, filter);
  const end = filter.search ? await findSearchEnd(context.db, filter, candidates, start) : undefined;
  // Stopping at a hidden match would tell of it, so it goes on until the page is full or the search ends.
  for (let after = start; views.length <= limit; ) {
    const found = await findOwnedFacts(context.db, filter, candidates, { now, after, end, take: limit + 1 });
    views.push(...(await matchAsShown(context.db, await present(context, entity, found), filter.search)));
    if (found.length <= limit) break;
    after = found.at(-1);
  }
  const last = views.length > limit ? views[limit - 1] : end;
  return {
    items: await withUsage(context, views.slice(0, limit)),
    nextCursor: last ? writeCursor(context, list, { id: last.id, createdAt: last.createdAt }) : null,
  };
}

async function present(context: Context, entity: Entity, found: FactPosition[]): Promise<OwnedView[]> {
  const rows = await context.db.memory.findMany({
    where: { id: { in: found.map(({ id }) => id) } },
    include: withOwners,
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
  });
  // An enterprise's owner need not be one of the repository's writers.
  const masked = rows.map((row) => (row.stateBeforeSecret ? withSecretsMasked(row as typeof row & MemoryRow) : row));
  return (await presentOwned(context, entity, masked)).map(({ view }) => view);
}

/** A page of the list, and those of its repositories whose own pages the viewer can open. */
export async function browseOwnedFacts(context: Context, actor: Actor, key: EntityKey, input: unknown) {
  const entity = await openEntity(context, actor, key, "oversee");
  const page = await listFactsOf(context, entity, input);
  const names = [...new Set(page.items.flatMap(({ repository }) => repository ?? []))];
  // The list can do without its links.
  const allowed = await Promise.all(names.map((name) => unlessUnavailable(mayBrowse(context, entity, name))));
  // A search goes on in parts, of which the last may have no match.
  const mayBeEmpty = Boolean(parseRequest(ownedFactsRequest, input).q);
  return { ...page, mayBeEmpty, browsable: names.filter((_, index) => allowed[index]) };
}

async function mayBrowse(context: Context, { actor, organizations }: Entity, name: string): Promise<boolean> {
  const owner = organizations.find(({ login }) => name.startsWith(`${login}/`));
  if (owner && (await ownsOrganization(context, owner, actor))) return true;
  const repository = await loadRepository(context, { slug: name.toLowerCase() });
  return repository !== null && roleAllows(await roleIn(context, repository, actor), "browse");
}
