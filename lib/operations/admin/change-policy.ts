import { IbidError } from "../../base/errors.ts";
import { takeAdvisoryLock } from "../../db/advisory-lock.ts";
import type { Tx } from "../../db/database.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, requireAdminScope } from "../../domain/access.ts";
import { type AuditEvent, type AuditPlace, audit, changedSettings } from "../accounts/audit.ts";
import { requireRevision } from "../accounts/settings-revision.ts";
import type { Context } from "../context.ts";
import { queueSweep } from "../repositories/request-learning.ts";

/** Reads, changes and reads again under a lock, so that no save gets between the check of `revision` and the audit entries. */
export async function changePolicy<Settings extends Prisma.InputJsonObject & { revision: string }>(
  context: Context,
  { actor, name, place }: { actor: Actor; name: string; place: AuditPlace },
  revision: string | undefined,
  read: (db: Tx) => Promise<Settings>,
  write: (tx: Tx) => Promise<unknown>,
): Promise<Settings> {
  requireAdminScope(actor, "change policy");
  return context.db.$transaction(async (tx) => {
    const lock = `policy ${place.repositoryId ?? ""} ${place.accountId ?? place.enterpriseId}`;
    await takeAdvisoryLock(tx, lock);
    const before = await read(tx);
    requireRevision(revision, before.revision);
    await write(tx);
    const after = await read(tx);
    const events = changedSettings(before, after).map(
      (details): AuditEvent => ({ action: "policy.changed", targets: [name], details, place }),
    );
    await audit(context, tx, actor, ...events);
    // The change may allow learning in repositories that have never been read.
    if (events.length > 0) await queueSweep(context, tx, place.accountId);
    return after;
  });
}

/** A selection is given by name and kept by id, so that a rename does not change it. */
export function selectByName(field: string, names: string[], choices: { id: bigint; name: string }[]): Set<bigint> {
  const ids = new Map(choices.map(({ id, name }) => [name.toLowerCase(), id]));
  const unknown = names.filter((name) => !ids.has(name.toLowerCase()));
  if (unknown.length > 0) {
    const some = unknown.slice(0, 5).join(", ") + (unknown.length > 5 ? ` and ${unknown.length - 5} more` : "");
    throw new IbidError("invalid_request", `"${field}" names what is not here, or does not have the App: ${some}.`);
  }
  return new Set(names.map((name) => ids.get(name.toLowerCase()) as bigint));
}
