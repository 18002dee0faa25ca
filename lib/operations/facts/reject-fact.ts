import { type Actor, requireAdminScope, requirePerson } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { rejectRequest } from "../../domain/requests.ts";
import { audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { dropPendingEdit, isWaiting, nothingWaits } from "../memories/edits.ts";
import { refuseOtherRevision, withAuthor } from "../memories/memory-row.ts";
import { evict } from "../memories/open-cache.ts";
import { recordActivity, recordRemoval } from "../memories/record-activity.ts";
import type { Access } from "../repositories/open-repository.ts";
import { deleteFactsUnderLock, inBulk } from "./delete-facts.ts";
import { type Fact, liveFactsOf, openFact } from "./fact.ts";
import { writeFacts } from "./write-facts.ts";

export async function rejectFact(context: Context, actor: Actor, id: string, input: unknown): Promise<void> {
  const access = await openFact(context, actor, id, "delete");
  const { revision } = parseRequest(rejectRequest, input);
  if ((await saveRejections(context, access, [id], { [id]: revision })).length === 0) throw nothingWaits();
}

/** Deletes suggestions for good, and drops pending edits. One that no longer waits is passed over. Returns the others. */
export async function saveRejections(
  context: Context,
  access: Access,
  ids: string[],
  revisions: Record<string, string | undefined> = {},
): Promise<string[]> {
  const { repository, actor } = access;
  requirePerson(actor, "reject suggestions");
  requireAdminScope(actor, "reject suggestions");
  const { erased, rejected } = await writeFacts(context, repository.id, async (write) => {
    const { tx } = write;
    const where = { ...liveFactsOf(context, repository), id: { in: ids } };
    const waiting = ((await tx.memory.findMany({ where, include: withAuthor })) as Fact[]).filter(isWaiting);
    for (const fact of waiting) refuseOtherRevision(fact, revisions[fact.id]);
    const edited = waiting.filter(({ pendingEdit }) => pendingEdit);
    for (const fact of edited) {
      await dropPendingEdit(tx, fact.id);
      await recordActivity(context, tx, fact, { cause: "declined", by: actor.login });
    }
    const targets = edited.map(({ id }) => id);
    await audit(context, tx, actor, { action: "memory.rejected", targets, place: placeOfRepository(repository) });
    const suggested = waiting.filter(({ pendingEdit }) => !pendingEdit).map(({ id }) => id);
    const rejecter = { ...access, details: { rejected: true } };
    const deleter = suggested.length > 1 ? inBulk(context, rejecter) : rejecter;
    const { rows } = await deleteFactsUnderLock(context, deleter, write, { id: { in: suggested } });
    await recordRemoval(context, tx, repository.id, { cause: "rejected", by: actor.login, count: suggested.length });
    return { erased: rows, rejected: waiting.map(({ id }) => id) };
  });
  evict(context, { scope: "repository", id: repository.id }, erased);
  return rejected;
}
