import type { Db } from "./database.ts";
import { type AuditEntry, Prisma } from "./generated/client.ts";

const { sql, join } = Prisma;

export type AuditLog =
  | { userId: bigint }
  | { accountId: bigint; repositoryId?: bigint }
  /** The enterprise's entries and those of these organizations. */
  | { enterpriseId: bigint; accountIds: bigint[] };

export interface AuditFilter {
  actions?: string[];
  actor?: string;
  repository?: { id: bigint; ownerId: bigint };
  from?: Date;
  before?: Date;
  /** The id of the last entry on the previous page. */
  after?: bigint;
}

/** Newest first. Each log and each filter has an index in this order, so a page reads few extra rows. */
export function findAuditEntries(db: Db, log: AuditLog, filter: AuditFilter, take: number) {
  const { actions, actor, repository, from, before, after } = filter;
  const conditions = [
    actions && sql`action IN (${join(actions)})`,
    actor !== undefined && sql`lower("actorLogin") = lower(${actor})`,
    repository && sql`"repositoryId" = ${repository.id} AND "accountId" = ${repository.ownerId}`,
    from && sql`"createdAt" >= ${from}`,
    before && sql`"createdAt" < ${before}`,
    after && sql`("createdAt", id) < ((SELECT "createdAt" FROM "AuditEntry" WHERE id = ${after}), ${after}::bigint)`,
  ].filter(Boolean);
  const newest = sql`ORDER BY "createdAt" DESC, id DESC LIMIT ${take}`;
  const parts = partsOf(log, repository !== undefined).map(
    (part) => sql`(SELECT * FROM "AuditEntry" WHERE ${join([part, ...conditions], " AND ")} ${newest})`,
  );
  return db.$queryRaw<AuditEntry[]>`SELECT * FROM (${join(parts, " UNION ")}) entries ${newest}`;
}

function partsOf(log: AuditLog, byRepository: boolean): Prisma.Sql[] {
  // Filtered by a repository, any log shows that repository's share of a bulk delete.
  const shownIn = (kind: string | null) =>
    sql`("shownOnlyIn" IS NULL OR "shownOnlyIn" = ${byRepository ? "repository" : kind})`;
  if ("userId" in log) {
    return [sql`"actorId" = ${log.userId} AND ${shownIn(null)}`, sql`"userId" = ${log.userId} AND ${shownIn("user")}`];
  }
  if ("enterpriseId" in log) {
    const governed = sql`("accountId" IS NULL OR "accountId" = ANY(${log.accountIds}::bigint[]))`;
    return [sql`"enterpriseId" = ${log.enterpriseId} AND ${governed} AND ${shownIn("enterprise")}`];
  }
  const ofAccount = sql`"accountId" = ${log.accountId}`;
  if (!log.repositoryId) return [sql`${ofAccount} AND ${shownIn("organization")}`];
  return [sql`${ofAccount} AND "repositoryId" = ${log.repositoryId} AND ${shownIn("repository")}`];
}
