import { isDeepStrictEqual } from "node:util";
import type { Tx } from "../../db/database.ts";
import type { Account, Prisma } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import type { AuditAction } from "../../domain/admin-requests.ts";
import type { Context } from "../context.ts";

/** The audit logs that show an entry, besides its actor's own. */
export interface AuditPlace {
  enterpriseId?: bigint | null;
  accountId?: bigint;
  repositoryId?: bigint;
  userId?: bigint | null;
}

export interface AuditEvent {
  action: AuditAction;
  /** Ids and names only: an entry never holds a memory's text, reason or citations. */
  targets: string[];
  details?: Prisma.InputJsonObject;
  place: AuditPlace;
}

export type AuditActor = Pick<Actor, "userId" | "login">;

export function placeOfRepository(repository: {
  id: bigint;
  account: Pick<Account, "id" | "enterpriseId">;
}): AuditPlace {
  const { id, account } = repository;
  return { enterpriseId: account.enterpriseId, accountId: account.id, repositoryId: id };
}

export async function placeOfEntity(db: Tx, type: string, id: bigint): Promise<AuditPlace> {
  if (type === "enterprise") return { enterpriseId: id };
  if (type !== "organization") return {};
  const account = await db.account.findUnique({ where: { id }, select: { enterpriseId: true } });
  return { accountId: id, enterpriseId: account?.enterpriseId };
}

/** Writes the entries in the transaction of the change that they record. */
export async function audit(context: Context, tx: Tx, actor: AuditActor, ...events: AuditEvent[]): Promise<void> {
  const common = { actorId: actor.userId, actorLogin: actor.login, createdAt: context.clock.now() };
  const data = events.flatMap(({ action, targets, details = {}, place }) =>
    targets.map((target) => ({ ...common, ...place, action, target, details })),
  );
  if (data.length > 0) await tx.auditEntry.createMany({ data });
}

/** Each setting that differs, with its old and new value. */
export function changedSettings<Settings extends Prisma.InputJsonObject>(before: Settings, after: Settings) {
  return Object.keys(after)
    .filter((setting) => setting !== "revision" && !isDeepStrictEqual(before[setting], after[setting]))
    .map((setting) => ({ setting, from: before[setting], to: after[setting] }));
}
