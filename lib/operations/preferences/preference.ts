import { IbidError, isIbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import { updateSupersededStates } from "../../db/replacement-queries.ts";
import { type Actor, type PersonActor, refuseReadOnly, requirePerson, voterOf } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { contentOf, type EntityName, type MemoryView } from "../../domain/memory.ts";
import { enforce } from "../../domain/policy.ts";
import { DEFAULT_RETENTION_DAYS } from "../../domain/retention.ts";
import { type AuditPlace, placeOfEntity } from "../accounts/audit.ts";
import { type AdminAbility, type Entity, type EntityKey, openEntity } from "../accounts/open-entity.ts";
import { ruleOnPreferences, type Standing, standingOf } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import type { Voter } from "../memories/cast-vote.ts";
import { proposedVersion } from "../memories/edits.ts";
import { billingEntityOf, describeMemory, type MemoryRow, memoryNotFound, withAuthor } from "../memories/memory-row.ts";
import { refuseSurface, unexpired } from "../repositories/open-scope.ts";

export function presentPreference(context: Context, row: MemoryRow, billingEntity: EntityName): MemoryView {
  const citations = row.citations.filter((citation) => citation.type === "text");
  const url = `${context.publicUrl}/settings#${row.id}`;
  const view = describeMemory(row, { verification: "unanchored", citations, billingEntity, url });
  if (!row.pendingEdit) return view;
  const proposed = presentPreference(context, proposedVersion(row), billingEntity);
  return { ...view, pendingEdit: { ...contentOf(proposed), editedBy: row.pendingEdit.login } };
}

export async function viewPreference(context: Context, row: MemoryRow): Promise<MemoryView> {
  return presentPreference(context, row, await billingEntityOf(context, row));
}

/** For seeing and deleting one's own preferences, which no policy prevents. */
export function openOwnPreferences(actor: Actor): PersonActor {
  refuseSurface(actor);
  return requirePerson(actor, "use preferences");
}

/** Someone who may store, edit and vote on their preferences. */
export interface Author {
  actor: PersonActor;
  standing: Standing;
}

export async function openAsAuthor(context: Context, asker: Actor): Promise<Author> {
  // The refusal names the highest blocking level, which may be above the token's surface.
  const actor = asker.userId === null ? openOwnPreferences(asker) : asker;
  refuseReadOnly(actor, "store, vote on or edit preferences");
  const standing = await standingOf(context, actor);
  enforce(ruleOnPreferences(standing, actor.surface));
  return { actor, standing };
}

export function waitsForApproval({ actor, standing }: Author): boolean {
  return actor.via === "token" && standing.person.requireApproval;
}

export function voterFor(actor: PersonActor): Voter {
  return { voter: voterOf(actor), retentionDays: DEFAULT_RETENTION_DAYS };
}

/** The preference, and the entity through which the actor sees it if it is someone else's. */
export async function findPreference(context: Context, actor: Actor, id: string, ability: AdminAbility) {
  const where = { id, scope: "user", ...unexpired(context) } as const;
  const row = isId(id)
    ? ((await context.db.memory.findFirst({ where, include: withAuthor })) as MemoryRow | null)
    : null;
  if (!row || actor.userId === null) throw memoryNotFound();
  const entity = row.authorId === actor.userId ? null : await openOwner(context, actor, row, ability);
  refuseSurface(actor);
  return { row, entity };
}

async function openOwner(context: Context, actor: Actor, row: MemoryRow, ability: AdminAbility): Promise<Entity> {
  const { accountId, enterpriseId } = await placeOfEntity(context.db, row.billingType, row.billingId);
  const keys: EntityKey[] = [];
  if (accountId) keys.push({ type: "organization", name: accountId });
  if (enterpriseId) keys.push({ type: "enterprise", name: enterpriseId });
  for (const key of keys) {
    // Ignore `readOnly` here, so that a refusal can only mean that the actor is not an owner.
    const entity = await openEntity(context, { ...actor, readOnly: false }, key, ability).catch((error) => {
      if (isIbidError(error, "not_found", "forbidden")) return null;
      throw error;
    });
    if (entity && (!accountId || entity.organizations.some(({ id }) => id === accountId))) return entity;
  }
  throw memoryNotFound();
}

/** Only its person changes a preference. */
export async function openToChange(context: Context, actor: Actor, id: string): Promise<Author> {
  const { entity } = await findPreference(context, actor, id, "oversee");
  if (entity)
    throw new IbidError("forbidden", "Only its person can change a preference. Owners can export or delete it.");
  return openAsAuthor(context, actor);
}

/** Runs a transaction that locks the person's row, which serializes writes to their preferences. */
export function writePreferences<T>(context: Context, userId: bigint, work: (tx: Tx) => Promise<T>): Promise<T> {
  return context.db.$transaction(async (tx) => {
    await tx.user.update({
      where: { id: userId },
      data: { preferencesVersion: { increment: 1 } },
      select: { id: true },
    });
    const done = await work(tx);
    await updateSupersededStates(tx, { scope: "user", id: userId }, context.clock.now());
    return done;
  });
}

export async function requirePreference(context: Context, tx: Tx, actor: PersonActor, id: string): Promise<MemoryRow> {
  const where = { id, scope: "user", authorId: actor.userId, ...unexpired(context) } as const;
  const row = await tx.memory.findFirst({ where, include: withAuthor });
  if (!row) throw memoryNotFound();
  return row as MemoryRow;
}

export async function placeOfPreference(
  tx: Tx,
  row: Pick<MemoryRow, "billingType" | "billingId" | "authorId">,
): Promise<AuditPlace> {
  return { ...(await placeOfEntity(tx, row.billingType, row.billingId)), userId: row.authorId };
}
