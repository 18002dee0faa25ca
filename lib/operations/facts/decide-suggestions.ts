import { z } from "zod";
import { isIbidError, isRefusal } from "../../base/errors.ts";
import { type Actor, requireAdminScope, requirePerson } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { decisionRequest } from "../../domain/requests.ts";
import { errorCode } from "../../domain/responses.ts";
import type { Context } from "../context.ts";
import { isWaiting } from "../memories/edits.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { findCommit } from "../repositories/resolve-ref.ts";
import { saveConfirmation } from "./confirm-fact.ts";
import { requireFact } from "./fact.ts";
import { saveRejections } from "./reject-fact.ts";

export const approvals = z.object({
  approved: z.int(),
  refused: z.array(z.object({ id: z.string(), code: errorCode, detail: z.string() })),
});

export type Approvals = z.output<typeof approvals>;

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
