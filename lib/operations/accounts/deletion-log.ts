import type { Tx } from "../../db/database.ts";
import type { Context } from "../context.ts";
import type { AuditActor, AuditEvent, AuditPlace } from "./audit.ts";

const NAMED = 20;

interface Deleted {
  place: AuditPlace;
  /** Of a fact. A preference's or a note's person is in its place. */
  authorId?: bigint | null;
}

/** Records one batch of a bulk delete, in that batch's transaction. */
export type DeletionLog = (tx: Tx, batch: Deleted[]) => Promise<void>;

interface Entry {
  id?: bigint;
  columns: AuditPlace & { shownOnlyIn?: string };
  count: number;
  byAuthor: Map<bigint, number>;
}

/**
 * Gives a bulk delete one entry, with its count and whose memories went. Each batch updates the entry, so it is true
 * even if the delete is cut short. A log that does not show that entry gets one for its own share.
 */
export function deletionLog(
  context: Context,
  actor: AuditActor,
  { action, target, details, place }: Omit<AuditEvent, "targets"> & { target: string },
): DeletionLog {
  const common = { action, target, actorId: actor.userId, actorLogin: actor.login, createdAt: context.clock.now() };
  const entries = new Map<string, Entry>();

  function sharesOf({ enterpriseId, accountId, repositoryId, userId }: AuditPlace): Entry["columns"][] {
    return [
      enterpriseId && enterpriseId !== place.enterpriseId && { shownOnlyIn: "enterprise", enterpriseId, accountId },
      accountId && accountId !== place.accountId && { shownOnlyIn: "organization", accountId },
      repositoryId && !place.repositoryId && { shownOnlyIn: "repository", enterpriseId, accountId, repositoryId },
      userId && userId !== actor.userId && { shownOnlyIn: "user", userId },
    ].flatMap((share) => share || []);
  }

  async function save(tx: Tx, entry: Entry): Promise<void> {
    const most = [...entry.byAuthor].sort((a, b) => b[1] - a[1]).slice(0, NAMED);
    const users = await tx.user.findMany({ where: { id: { in: most.map(([id]) => id) } } });
    const people = most.map(([id, count]) => ({ login: users.find((user) => user.id === id)?.login, count }));
    const data = { details: { ...details, count: entry.count, people } };
    if (entry.id) await tx.auditEntry.update({ where: { id: entry.id }, data });
    else entry.id = (await tx.auditEntry.create({ data: { ...common, ...entry.columns, ...data } })).id;
  }

  return async (tx, batch) => {
    const changed = new Set<Entry>();
    for (const { place: own, authorId = own.userId } of batch) {
      for (const columns of [place, ...sharesOf(own)]) {
        const key = Object.entries(columns).join();
        const entry = entries.get(key) ?? { columns, count: 0, byAuthor: new Map() };
        entries.set(key, entry);
        changed.add(entry);
        entry.count++;
        if (authorId) entry.byAuthor.set(authorId, (entry.byAuthor.get(authorId) ?? 0) + 1);
      }
    }
    for (const entry of changed) await save(tx, entry);
  };
}
