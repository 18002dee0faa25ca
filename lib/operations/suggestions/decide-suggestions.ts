import { type ErrorCode, isRefusal } from "../../base/errors.ts";
import { type Actor, requireAdminScope, requirePerson } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { idsRequest } from "../../domain/requests.ts";
import { noteActivity } from "../activity/note-activity.ts";
import type { Context } from "../context.ts";
import { saveConfirmation } from "../facts/confirm-fact.ts";
import { eraseFacts } from "../facts/delete-facts.ts";
import { requireFact } from "../facts/fact.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { findCommit } from "../repositories/resolve-ref.ts";

export interface Approvals {
  approved: number;
  refused: { id: string; code: ErrorCode; detail: string }[];
}

/** Each succeeds or is refused alone. One that no longer waits is passed over. */
export async function approveSuggestions(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<Approvals> {
  const access = await openRepository(context, actor, key, "change");
  requirePerson(actor, "approve suggestions");
  requireAdminScope(actor, "approve suggestions");
  const { ids } = parseRequest(idsRequest, input);
  const head = await findCommit(context, access.repository);
  const approvals: Approvals = { approved: 0, refused: [] };
  for (const id of new Set(ids)) {
    try {
      if ((await requireFact(context, access.repository, id)).state !== "suggested") continue;
      await saveConfirmation(context, access, id, head);
      approvals.approved++;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      approvals.refused.push({ id, code: error.code, detail: error.message });
    }
  }
  return approvals;
}

/** Deletes them for good. One that someone has approved meanwhile is passed over. */
export async function rejectSuggestions(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const access = await openRepository(context, actor, key, "delete");
  requirePerson(actor, "reject suggestions");
  requireAdminScope(actor, "reject suggestions");
  const where = { id: { in: parseRequest(idsRequest, input).ids }, state: "suggested" as const };
  const { deleted } = await eraseFacts(context, access, where, async (tx, count) => {
    const subject = { id: null, repositoryId: access.repository.id };
    if (count > 0) await noteActivity(context, tx, subject, { cause: "rejected", by: actor.login, count });
  });
  return { rejected: deleted };
}
