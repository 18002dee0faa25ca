import { IbidError } from "../../base/errors.ts";
import { countWordingsTaken, rankHolders } from "../../db/count-queries.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, refuseReadOnly, requireAdminScope } from "../../domain/access.ts";
import { bulkDeleteRequest, previewedDeleteRequest } from "../../domain/admin-requests.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import type { Kind } from "../../domain/policy.ts";
import { type DeletionLog, deletionLog } from "../accounts/deletion-log.ts";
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
  unexpired,
} from "../repositories/open-scope.ts";

export type { HolderCounts } from "../../db/count-queries.ts";

const NAMED = 20;

/** Everyone's or one person's, and perhaps only what was stored by some time. */
interface Choice {
  kind: Kind;
  authorId?: bigint;
  until?: Date;
}

/** Includes repositories that the App can no longer access, or a reinstall would bring their facts back. */
function memoriesToDelete(scope: Scope, { kind, authorId, until }: Choice): Prisma.MemoryWhereInput {
  const owned =
    kind === "facts" && "organizations" in scope
      ? { repository: { ownerId: { in: scope.organizations.map(({ id }) => id) } } }
      : memoriesOf(scope, kind);
  return { AND: [owned, { authorId, createdAt: { lte: until } }] };
}

function notesToDelete(context: Context, scope: Scope, { kind, authorId, until }: Choice) {
  if (kind === "facts" || !("organizations" in scope)) return undefined;
  return { AND: [billedTo(scope), unexpiredNotes(context), { userId: authorId, updatedAt: { lte: until } }] };
}

/** A corrected fact takes its earlier wordings with it, whoever wrote them. */
async function countWordings(context: Context, scope: Scope, choice: Choice): Promise<number> {
  const holdings = holdingsOf(scope, choice.kind, { gone: true });
  if (!("repositories" in holdings) || !(choice.authorId || choice.until)) return 0;
  return countWordingsTaken(context.db, holdings.repositories, context.clock.now(), choice);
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
  const choice = { kind, authorId: await authorIdOf(context, parseExactly(bulkDeleteRequest, input).user) };
  const holdings = { ...holdingsOf(scope, kind, { gone: true }), authorId: choice.authorId };
  const now = context.clock.now();
  const ranking = await rankHolders(context.db, holdings, now, NAMED);
  const wordings = await countWordings(context, scope, choice);
  return {
    ...(await countNotes(context, notesToDelete(context, scope, choice))),
    ...ranking,
    /** The name that the person must type to confirm. */
    name: scope.name,
    at: now.toISOString(),
    memories: ranking.memories + wordings,
    /** Those of `memories` that others wrote. */
    wordings,
  };
}

/** Deletes a scope's facts or preferences: everyone's, or one person's. An entity's notes go with its preferences. */
export async function deleteOwned(
  context: Context,
  actor: Actor,
  key: ScopeKey,
  kind: Kind,
  input: unknown,
): Promise<{ deleted: number; deletedNotes?: number }> {
  const scope = await openScope(context, actor, key, "deleteAll");
  refuseReadOnly(actor, `delete ${kind}`);
  requireAdminScope(actor, `delete ${kind} in bulk`);
  const { user, previewed } = parseExactly(previewedDeleteRequest, input);
  const choice = { kind, authorId: await authorIdOf(context, user), until: previewed && new Date(previewed.at) };
  if (previewed) await refuseMore(context, scope, choice, previewed);
  const where = memoriesToDelete(scope, choice);
  const event = { action: "memory.deleted", target: scope.name, place: scope.place } as const;
  if (kind === "facts")
    return { deleted: await deleteFactsOf(context, scope, where, deletionLog(context, actor, event)) };

  const log = deletionLog(context, actor, { ...event, details: { scope: "user" } });
  const deleted = await deletePreferencesWhere(context, actor, where, log);
  const notes = notesToDelete(context, scope, choice);
  const noteLog = deletionLog(context, actor, { ...event, action: "note.deleted" });
  const deletedNotes = notes ? await deleteNotesWhere(context, actor, notes, noteLog) : 0;
  return { deleted, ...(deletedNotes > 0 && { deletedNotes }) };
}

/** Older memories can arrive after a preview too: with a transferred repository, say. */
async function refuseMore(context: Context, scope: Scope, choice: Choice, shown: { memories: number; notes: number }) {
  const chosen = await context.db.memory.count({
    where: { AND: [memoriesToDelete(scope, choice), unexpired(context)] },
  });
  const { notes } = await countNotes(context, notesToDelete(context, scope, choice));
  if (chosen + (await countWordings(context, scope, choice)) > shown.memories || notes > shown.notes)
    throw new IbidError("conflict", "Nothing was deleted, because there is now more than the preview showed.");
}

async function deleteFactsOf(context: Context, scope: Scope, where: Prisma.MemoryWhereInput, log: DeletionLog) {
  const within = "organizations" in scope ? { ownerId: { in: scope.organizations.map(({ id }) => id) } } : {};
  const repositories = await context.db.repository.findMany({
    where: { ...within, memories: { some: where } },
    select: { id: true, owner: { select: { id: true, enterpriseId: true } } },
  });
  let deleted = 0;
  for (const { id, owner: account } of repositories)
    deleted += await deleteFactsWhere(context, { actor: scope.actor, repository: { id, account }, log }, where);
  return deleted;
}
