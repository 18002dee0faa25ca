import { rankHolders } from "../../db/count-queries.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, requireAdminScope } from "../../domain/access.ts";
import { bulkDeleteRequest } from "../../domain/admin-requests.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import type { Kind } from "../../domain/policy.ts";
import { type Entity, type EntityKey, openEntity } from "../accounts/open-entity.ts";
import type { Context } from "../context.ts";
import { deleteFactsWhere } from "../facts/delete-facts.ts";
import { deleteNotesWhere } from "../notes/delete-notes.ts";
import { unexpiredNotes } from "../notes/notebook.ts";
import { deletePreferencesWhere } from "../preferences/delete-preferences.ts";
import {
  authorIdOf,
  billedTo,
  holdingsOf,
  memoriesOf,
  openScope,
  type Scope,
  type ScopeKey,
} from "../repositories/open-scope.ts";

export type { HolderCounts } from "../../db/count-queries.ts";

const NAMED = 20;

function authorAsked(context: Context, input: unknown): Promise<bigint | undefined> {
  return authorIdOf(context, parseExactly(bulkDeleteRequest, input).user);
}

/** Includes repositories that the App can no longer access, or a reinstall would bring their facts back. */
async function memoriesToDelete(context: Context, scope: Scope, kind: Kind, input: unknown) {
  const owned =
    kind === "facts" && "organizations" in scope
      ? { repository: { ownerId: { in: scope.organizations.map(({ id }) => id) } } }
      : memoriesOf(scope, kind);
  return { AND: [owned, { authorId: await authorAsked(context, input) }] };
}

async function notesToDelete(context: Context, entity: Entity, input: unknown): Promise<Prisma.NoteWhereInput> {
  return { AND: [billedTo(entity), unexpiredNotes(context), { userId: await authorAsked(context, input) }] };
}

async function countNotes(context: Context, where: Prisma.NoteWhereInput | undefined) {
  const groups = where ? await context.db.note.groupBy({ by: ["userId"], where, _count: true }) : [];
  const most = groups.toSorted((a, b) => b._count - a._count).slice(0, NAMED);
  const people = await context.db.user.findMany({ where: { id: { in: most.map(({ userId }) => userId) } } });
  const largest = most.map(({ userId, _count }) => ({
    name: people.find(({ id }) => id === userId)?.login ?? "",
    memories: _count,
  }));
  return { notes: groups.reduce((sum, { _count }) => sum + _count, 0), noteHolders: { count: groups.length, largest } };
}

/** Counts the people, repositories and memories that a bulk delete would affect. */
export async function previewDeletion(context: Context, actor: Actor, key: ScopeKey, kind: Kind, input: unknown) {
  const scope = await openScope(context, actor, key, "oversee");
  const holdings = { ...holdingsOf(scope, kind, { gone: true }), authorId: await authorAsked(context, input) };
  const hasNotes = kind === "preferences" && "organizations" in scope;
  return {
    ...(await countNotes(context, hasNotes ? await notesToDelete(context, scope, input) : undefined)),
    /** The name that the person must type to confirm. */
    name: scope.name,
    ...(await rankHolders(context.db, holdings, context.clock.now(), NAMED)),
  };
}

/** Deletes the preferences and notes that an entity owns, or the facts of its repositories: everyone's, or one person's. */
export async function deleteOwned(
  context: Context,
  actor: Actor,
  key: EntityKey,
  kind: Kind,
  input: unknown,
): Promise<{ deleted: number; deletedNotes?: number }> {
  const entity = await openEntity(context, actor, key, "deleteAll");
  requireAdminScope(actor, `delete ${kind} in bulk`);
  const where = await memoriesToDelete(context, entity, kind, input);
  if (kind === "preferences") {
    const deleted = await deletePreferencesWhere(context, actor, where);
    const notes = await notesToDelete(context, entity, input);
    const deletedNotes = await deleteNotesWhere(context, actor, notes, entity.place);
    return { deleted, ...(deletedNotes > 0 && { deletedNotes }) };
  }
  let deleted = 0;
  for (const account of entity.organizations) {
    const repositories = await context.db.repository.findMany({
      where: { ownerId: account.id, memories: { some: where } },
      select: { id: true },
    });
    for (const { id } of repositories)
      deleted += await deleteFactsWhere(context, { actor, repository: { id, account } }, where);
  }
  return { deleted };
}
