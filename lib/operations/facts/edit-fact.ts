import { IbidError } from "../../base/errors.ts";
import { citationsForNewText } from "../../citations/reanchor.ts";
import { type Actor, voterOf } from "../../domain/access.ts";
import type { Citation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type EditRequest, editedFields, editRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import { noteActivity } from "../activity/note-activity.ts";
import { audit, placeOfRepository } from "../audit/audit.ts";
import type { Context } from "../context.ts";
import { type Alongside, keepWording, refuseOtherRevision } from "../memories/memory-row.ts";
import { linkReplaced, settleReplacements } from "../memories/replacements.ts";
import type { Access } from "../repositories/open-repository.ts";
import { findCommit, readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { prepareVerdict } from "../verdicts/stored-verdict.ts";
import { anchorRequestCitations } from "./anchor-citations.ts";
import { needsApproval } from "./approval.ts";
import { type Fact, openFact, refuseMachine, requireFact } from "./fact.ts";
import { viewFact } from "./present-fact.ts";
import { claimStatement, untilSettled, updateFact, writeFacts } from "./write-facts.ts";

export async function editFact(context: Context, actor: Actor, id: string, input: unknown): Promise<MemoryView> {
  const access = await openFact(context, actor, id, "change");
  const { repository } = access;
  const request = parseRequest(editRequest, input);
  guardMemory(request);
  const commit = await resolveRef(context, repository, request.ref);
  const fact = await saveEdit(context, access, id, request, async (current) => {
    refuseOtherRevision(current, request.revision);
    const text = request.fact ?? current.text;
    const reader = readerOf(context, repository);
    const known =
      text === current.text ? current.citations : await citationsForNewText(reader, { ...current, text }, commit);
    if (request.citations === undefined) return known;
    const at = { fact: text, commit, refName: request.ref ?? repository.defaultBranch, known };
    return anchorRequestCitations(context, access, request.citations, at);
  });
  return viewFact(context, access, fact, { commit, unreadable: false });
}

/** The request has passed the guard. An edit is no vote, so it leaves rank and expiry alone. */
export async function saveEdit(
  context: Context,
  access: Access,
  id: string,
  request: EditRequest,
  citationsFor: (current: Fact) => Promise<Citation[]>,
  alongside?: Alongside<Fact>,
): Promise<Fact> {
  const { repository, actor } = access;
  const waits = await needsApproval(context, access);
  return untilSettled(context, repository, id, async () => {
    const current = await requireFact(context, repository, id);
    refuseMachine(access, current, "edit");
    const [text, globs] = [request.fact ?? current.text, request.paths ?? current.globs];
    const key = statementKey(text, globs);
    const revised = { ...current, text, citations: await citationsFor(current) };
    const verdict = await prepareVerdict(readerOf(context, repository), revised, await findCommit(context, repository));
    return writeFacts(context, repository.id, async (write) => {
      const holder = await claimStatement(context, write.tx, repository.id, key);
      if (holder && holder !== id) {
        throw new IbidError("invalid_request", `The fact ${holder} already says this. Delete one of the two instead.`);
      }
      if (request.replaces) await linkReplaced(context, write.tx, write.holder, id, request.replaces, true);
      const edited = await updateFact(write.tx, current, {
        ...verdict(write),
        text,
        globs,
        statementKey: key,
        state: waits ? "suggested" : undefined,
        writtenBy: voterOf(actor),
        subject: request.subject || undefined,
        reason: request.reason,
        sourceAgent: request.source?.agent,
        sourceModel: request.source?.model,
        sourceUrl: request.source?.url,
      });
      // The edit may have made it wait for approval.
      if (request.replaces) await settleReplacements(context, write.tx, write.holder);
      await keepWording(context, write.tx, current, text, actor.login);
      const details = { fields: editedFields(request) };
      await audit(context, write.tx, actor, {
        action: "memory.edited",
        targets: [id],
        details,
        place: placeOfRepository(repository),
      });
      await noteActivity(context, write.tx, edited, { cause: "edited", by: actor.login, ...details });
      await write.recheck([current, edited]);
      await alongside?.(write.tx, edited);
      return edited;
    });
  });
}
