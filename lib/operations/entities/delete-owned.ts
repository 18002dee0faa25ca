import type { Prisma } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import { bulkDeleteRequest } from "../../domain/admin-requests.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import type { Kind } from "../../domain/policy.ts";
import type { Context } from "../context.ts";
import { eraseEveryFact } from "../facts/delete-facts.ts";
import { eraseEveryPreference } from "../preferences/delete-preferences.ts";
import { type EntityKey, openEntity } from "./open-entity.ts";
import { authorIdOf, memoriesOf, openScope, type Scope, type ScopeKey, unexpired } from "./open-scope.ts";

const NAMED = 20;

export interface Tally {
  /** How many there are in all. */
  count: number;
  /** Those with the most memories. */
  largest: { name: string; memories: number }[];
}

/** Facts of repositories that have left the App's reach go too, or a reinstall would bring them back. */
async function doomed(context: Context, scope: Scope, kind: Kind, input: unknown): Promise<Prisma.MemoryWhereInput> {
  const owned =
    kind === "facts" && "organizations" in scope
      ? { repository: { ownerId: { in: scope.organizations.map(({ id }) => id) } } }
      : memoriesOf(scope, kind);
  return { AND: [owned, { authorId: await authorIdOf(context, parseExactly(bulkDeleteRequest, input).user) }] };
}

/** Who and how many a bulk delete would affect. */
export async function previewDeletion(context: Context, actor: Actor, key: ScopeKey, kind: Kind, input: unknown) {
  const scope = await openScope(context, actor, key, "oversee");
  const where = { AND: [await doomed(context, scope, kind, input), unexpired(context)] };
  const tally = async (
    by: "authorId" | "repositoryId",
    name: (ids: bigint[]) => Promise<{ id: bigint; name: string }[]>,
  ) => {
    const groups = await context.db.memory.groupBy({
      by: [by],
      where: { ...where, [by]: { not: null } },
      _count: true,
    });
    const largest = groups.sort((a, b) => b._count - a._count).slice(0, NAMED);
    const names = new Map((await name(largest.map((group) => group[by] as bigint))).map((row) => [row.id, row.name]));
    const named = largest.map((group) => ({ name: names.get(group[by] as bigint) ?? "", memories: group._count }));
    return { count: groups.length, largest: named } satisfies Tally;
  };
  return {
    /** What the person must type to go ahead. */
    name: scope.name,
    memories: await context.db.memory.count({ where }),
    people: await tally("authorId", async (ids) =>
      (await context.db.user.findMany({ where: { id: { in: ids } } })).map(({ id, login }) => ({ id, name: login })),
    ),
    repositories: await tally("repositoryId", async (ids) => {
      const rows = await context.db.repository.findMany({ where: { id: { in: ids } }, include: { owner: true } });
      return rows.map(({ id, name, owner }) => ({ id, name: `${owner.login}/${name}` }));
    }),
  };
}

/** Deletes the preferences that an entity owns, or the facts of its repositories: everyone's, or one person's. */
export async function deleteOwned(context: Context, actor: Actor, key: EntityKey, kind: Kind, input: unknown) {
  const entity = await openEntity(context, actor, key, "deleteAll");
  const where = await doomed(context, entity, kind, input);
  if (kind === "preferences") return { deleted: await eraseEveryPreference(context, actor, where) };
  let deleted = 0;
  for (const account of entity.organizations) {
    const repositories = await context.db.repository.findMany({
      where: { ownerId: account.id, memories: { some: where } },
      select: { id: true },
    });
    for (const { id } of repositories)
      deleted += await eraseEveryFact(context, { actor, repository: { id, account } }, where);
  }
  return { deleted };
}
