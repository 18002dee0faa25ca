import type { Tx } from "../db/database.ts";
import type { Actor } from "../domain/access.ts";
import type { Context } from "./context.ts";
import type { Repository } from "./repositories/repository.ts";

export interface AuditEvent {
  action: `memory.${"created" | "edited" | "approved" | "deleted"}` | `token.${"created" | "revoked"}`;
  /** Ids only: an entry never holds a memory's text, reason or citations. */
  targets: string[];
  details?: Record<string, string | number | string[]>;
  repository?: Repository;
}

/** Commits with the change that it records. */
export async function audit(context: Context, tx: Tx, actor: Actor, event: AuditEvent): Promise<void> {
  await tx.auditEntry.createMany({
    data: event.targets.map((target) => ({
      action: event.action,
      actorId: actor.userId,
      actorLogin: actor.login,
      target,
      details: event.details ?? {},
      enterpriseId: event.repository?.account.enterpriseId,
      accountId: event.repository?.account.id,
      repositoryId: event.repository?.id,
      createdAt: context.clock.now(),
    })),
  });
}
