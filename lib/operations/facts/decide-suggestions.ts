import { z } from "zod";
import { isIbidError, isRefusal } from "../../base/errors.ts";
import { type Actor, requireAdminScope, requirePerson } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { memoryStates } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { decisionRequest } from "../../domain/requests.ts";
import { errorCode } from "../../domain/responses.ts";
import type { Context } from "../context.ts";
import { isWaiting } from "../memories/edits.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { findCommit } from "../repositories/resolve-ref.ts";
import { saveConfirmation } from "./confirm-fact.ts";
import { type Fact, factsById, requireFact } from "./fact.ts";
import { saveRejections } from "./reject-fact.ts";

const skippedFact = z.object({
  id: z.string(),
  state: z.enum([...memoryStates, "deleted"]),
  fact: z.string().optional().describe("Its wording, if it is active."),
});

export type Skipped = z.output<typeof skippedFact>;

const skipped = z
  .array(skippedFact)
  .optional()
  .describe("Those that no longer waited, as they are now. Absent if none.");

export const rejections = z.object({ rejected: z.int(), skipped });

function asSkipped(id: string, fact: Fact | undefined): Skipped {
  return { id, state: fact?.state ?? "deleted", fact: fact?.state === "active" ? fact.text : undefined };
}

export const approvals = z.object({
  approved: z.int(),
  refused: z.array(z.object({ id: z.string(), code: errorCode, detail: z.string() })),
  skipped,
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
      const fact = await requireFact(context, access.repository, id);
      if (!isWaiting(fact)) {
        approvals.skipped = [...(approvals.skipped ?? []), asSkipped(id, fact)];
        continue;
      }
      await saveConfirmation(context, access, id, { commit: head, revision: revisions?.[id] });
      approvals.approved++;
    } catch (error) {
      // Once one is approved, failing the whole request would say that none was.
      const isOutage = approvals.approved > 0 && isIbidError(error, "github_unavailable");
      if (!isIbidError(error) || !(isOutage || error.code === "conflict" || isRefusal(error))) throw error;
      approvals.refused.push({ id, code: error.code, detail: error.message });
    }
  }
  return approvals;
}

export async function rejectSuggestions(context: Context, actor: Actor, key: RepositoryKey, input: unknown) {
  const access = await openRepository(context, actor, key, "delete");
  const { ids, revisions } = parseRequest(decisionRequest, input);
  const rejected = await saveRejections(context, access, ids, revisions);
  const others = [...new Set(ids)].filter((id) => !rejected.includes(id));
  if (others.length === 0) return { rejected: rejected.length };
  const facts = await factsById(context, access.repository, others.filter(isId));
  const now = others.map((id) =>
    asSkipped(
      id,
      facts.find((fact) => fact.id === id),
    ),
  );
  return { rejected: rejected.length, skipped: now };
}
