import { type ErrorCode, isIbidError, isRefusal } from "../../base/errors.ts";
import { type Actor, requireAdminScope, requirePerson } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { decisionRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { isWaiting } from "../memories/edits.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { findCommit } from "../repositories/resolve-ref.ts";
import { saveConfirmation } from "./confirm-fact.ts";
import { requireFact } from "./fact.ts";
import { saveRejections } from "./reject-fact.ts";

export interface Approvals {
  approved: number;
  refused: { id: string; code: ErrorCode; detail: string }[];
}

/** Each id succeeds or fails by itself. One that no longer waits is skipped. */
export async function approveSuggestions(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<Approvals> {
  const access = await openRepository(context, actor, key, "change");
  requirePerson(actor, "approve suggestions");
  requireAdminScope(actor, "approve suggestions");
  const { ids, revisions } = parseRequest(decisionRequest, input);
  const head = await findCommit(context, access.repository);
  const approvals: Approvals = { approved: 0, refused: [] };
  for (const id of new Set(ids)) {
    try {
      if (!isWaiting(await requireFact(context, access.repository, id))) continue;
      await saveConfirmation(context, access, id, { commit: head, revision: revisions?.[id] });
      approvals.approved++;
    } catch (error) {
      if (!isRefusal(error) && !isIbidError(error, "conflict")) throw error;
      approvals.refused.push({ id, code: error.code, detail: error.message });
    }
  }
  return approvals;
}

export async function rejectSuggestions(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const access = await openRepository(context, actor, key, "delete");
  const { ids, revisions } = parseRequest(decisionRequest, input);
  return { rejected: await saveRejections(context, access, ids, revisions) };
}
