import type { Prisma } from "../../db/generated/client.ts";
import { inheritReplaced } from "../../db/replacement-queries.ts";
import { type Actor, refuseReadOnly, requireAdminScope } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { idsRequest } from "../../domain/requests.ts";
import { type AuditActor, type AuditEvent, type AuditPlace, audit } from "../accounts/audit.ts";
import { type DeletionLog, deletionLog } from "../accounts/deletion-log.ts";
import type { Context } from "../context.ts";
import { type InSameTransaction, memoryNotFound } from "../memories/memory-row.ts";
import { evict } from "../memories/open-cache.ts";
import { markRejected } from "../memories/retired-statements.ts";
import { leaveTombstones, statementOf } from "../memories/tombstones.ts";
import { findPreference, openOwnPreferences, placeOfPreference, writePreferences } from "./preference.ts";

const BATCH_SIZE = 500;

/** Allowed to its person, and to an owner of its billing entity. */
export async function deletePreference(context: Context, actor: Actor, id: string): Promise<void> {
  const { entity } = await findPreference(context, actor, id, "configure");
  refuseReadOnly(actor, "delete preferences");
  if (entity) requireAdminScope(actor, "delete other people's preferences");
  if ((await deletePreferencesWhere(context, actor, { id })) === 0) throw memoryNotFound();
}

/** Ids of other people's preferences are ignored. */
export function deleteSelectedPreferences(context: Context, actor: Actor, input: unknown) {
  return deleteOwn(context, actor, () => ({ id: { in: parseRequest(idsRequest, input).ids } }));
}

export function deleteAllPreferences(context: Context, actor: Actor) {
  return deleteOwn(context, actor, () => ({}));
}

async function deleteOwn(context: Context, asker: Actor, choose: () => Prisma.MemoryWhereInput) {
  const actor = openOwnPreferences(asker);
  refuseReadOnly(actor, "delete preferences");
  requireAdminScope(actor, "delete several preferences at once");
  const event = { target: actor.login, details: { scope: "user" }, place: { userId: actor.userId } };
  const log = deletionLog(context, actor, { action: "memory.deleted", ...event });
  return { deleted: await deletePreferencesWhere(context, actor, { ...choose(), authorId: actor.userId }, log) };
}

export async function deletePreferencesWhere(
  context: Context,
  actor: AuditActor,
  where: Prisma.MemoryWhereInput,
  log?: DeletionLog,
) {
  let deleted = 0;
  const people = await context.db.memory.groupBy({ by: ["authorId"], where: { AND: [{ scope: "user" }, where] } });
  for (const { authorId } of people) {
    for (let more = authorId !== null; more; ) {
      const batch = await deletePreferenceBatch(context, actor, authorId as bigint, where, undefined, log);
      deleted += batch.deleted;
      more = batch.full;
    }
  }
  return deleted;
}

/** Deletes one batch of one person's preferences. Expired ones are deleted too, but not counted. */
export async function deletePreferenceBatch(
  context: Context,
  actor: AuditActor,
  authorId: bigint,
  where: Prisma.MemoryWhereInput,
  inSameTransaction?: InSameTransaction<number>,
  log?: DeletionLog,
) {
  const holder = { scope: "user", id: authorId } as const;
  const { rows, live } = await writePreferences(context, authorId, async (tx) => {
    const rows = await tx.memory.findMany({
      where: { AND: [{ scope: "user", authorId }, where] },
      select: {
        id: true,
        repositoryId: true,
        authorId: true,
        state: true,
        text: true,
        globs: true,
        billingType: true,
        billingId: true,
        expiresAt: true,
        replacesIds: true,
      },
      take: BATCH_SIZE,
    });
    await tx.memory.deleteMany({ where: { id: { in: rows.map(({ id }) => id) } } });
    await inheritReplaced(tx, holder, rows);
    const live = rows.filter(({ expiresAt }) => expiresAt > context.clock.now());
    await leaveTombstones(context, tx, live.map(statementOf));
    // To delete a suggestion by its id is to reject it. A bulk delete judges none, so an export can undo it.
    if (where.id) await markRejected(context, tx, live);
    const places = new Map<string, AuditPlace>();
    const events: AuditEvent[] = [];
    for (const row of live) {
      const owner = `${row.billingType} ${row.billingId}`;
      const place = places.get(owner) ?? (await placeOfPreference(tx, row));
      places.set(owner, place);
      events.push({ action: "memory.deleted", targets: [row.id], details: { scope: "user" }, place });
    }
    await (log ? log(tx, events) : audit(context, tx, actor, ...events));
    await inSameTransaction?.(tx, live.length);
    return { rows, live };
  });
  evict(context, holder, rows);
  return { deleted: live.length, full: rows.length === BATCH_SIZE };
}
