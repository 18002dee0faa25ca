import { IbidError } from "../../base/errors.ts";
import type { Tx } from "../../db/database.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, type PersonActor, refuseReadOnly } from "../../domain/access.ts";
import type { BillingEntity } from "../../domain/billing.ts";
import { guardText } from "../../domain/guard/guard.ts";
import type { EntityName } from "../../domain/memory.ts";
import { type NoteScope, scopeRoots } from "../../domain/notes/path.ts";
import { enforce } from "../../domain/policy.ts";
import { requireBillingEntity, requireNamedSponsor, ruleOnPreferences, standingOf } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import { openOwnPreferences, waitsForApproval } from "../preferences/preference.ts";
import { openRepository } from "../repositories/open-repository.ts";

/** An agent's person, entity, repository and session. Without a repository or a session, it has no notes of that scope. */
export interface NoteLocation {
  userId: bigint;
  owner: BillingEntity;
  repositoryId?: bigint;
  session?: string;
}

export interface NoteAccess extends NoteLocation {
  actor: PersonActor;
  /** What is written waits for the person's approval. */
  needsApproval: boolean;
  hasOtherSponsors: boolean;
}

interface Address {
  repository?: string;
  session?: string;
  /** Only an import names an owner. */
  billingEntity?: EntityName & { id?: number };
}

/** Notes are governed like preferences, and a repository's need read access to it as well. */
export async function openNotes(
  context: Context,
  asker: Actor,
  { scope, writes }: { scope: NoteScope; writes: boolean },
  { repository, session, billingEntity }: Address,
): Promise<NoteAccess> {
  const actor = asker.userId === null ? openOwnPreferences(asker) : asker;
  if (writes) refuseReadOnly(actor, "change notes");
  const standing = await standingOf(context, actor);
  enforce(ruleOnPreferences(standing, actor.surface));
  if (scope === "repository" && !repository) throw lacking(scope, 'their "repository", written owner/name');
  if (scope === "session" && !session) throw lacking(scope, 'a "session": any id that you keep for this conversation');
  guardText("session", session);
  const access = repository ? await openRepository(context, actor, repository, "recall") : undefined;
  return {
    actor,
    userId: actor.userId,
    owner: billingEntity ? requireNamedSponsor(standing, billingEntity) : requireBillingEntity(context, standing),
    hasOtherSponsors: standing.choices.length > 1,
    repositoryId: access?.repository.id,
    session,
    needsApproval: scope !== "session" && waitsForApproval({ actor, standing }),
  };
}

function lacking(scope: NoteScope, what: string): IbidError {
  return new IbidError("invalid_request", `Notes under ${scopeRoots[scope]}/ need ${what}.`);
}

/** The columns that, with a path, identify a note. */
export function keyOf({ userId, owner, repositoryId, session }: NoteLocation, scope: NoteScope) {
  return {
    userId,
    billingType: owner.type,
    billingId: owner.id,
    repositoryId: (scope === "repository" && repositoryId) || 0n,
    session: (scope === "session" && session) || "",
  };
}

export function unexpiredNotes(context: Context): Prisma.NoteWhereInput {
  return { OR: [{ expiresAt: null }, { expiresAt: { gt: context.clock.now() } }] };
}

/** The notes of all three scopes that an agent has there. */
export function notesAt(context: Context, location: NoteLocation): Prisma.NoteWhereInput {
  return {
    ...keyOf(location, "personal"),
    repositoryId: { in: [0n, location.repositoryId ?? 0n] },
    session: { in: ["", location.session ?? ""] },
    ...unexpiredNotes(context),
  };
}

/** Runs a transaction that locks the person's row, which serializes their agents' edits. */
export function writeNotes<T>(context: Context, userId: bigint, work: (tx: Tx) => Promise<T>): Promise<T> {
  return context.db.$transaction(async (tx) => {
    await tx.user.update({ where: { id: userId }, data: { notesVersion: { increment: 1 } }, select: { id: true } });
    await tx.note.deleteMany({ where: { userId, expiresAt: { lte: context.clock.now() } } });
    return work(tx);
  });
}
