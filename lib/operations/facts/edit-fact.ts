import { IbidError } from "../../base/errors.ts";
import { citationsForNewText } from "../../citations/reanchor.ts";
import type { Actor } from "../../domain/access.ts";
import type { Citation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { type EditRequest, editedFields, editRequest, parseRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import { audit } from "../audit.ts";
import type { Context } from "../context.ts";
import type { Access } from "../repositories/open-repository.ts";
import { findCommit, readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { prepareVerdict } from "../verdicts/stored-verdict.ts";
import { anchorRequestCitations } from "./anchor-citations.ts";
import { type Fact, openFact, requireFact } from "./fact.ts";
import { revisionOf, viewFact } from "./present-fact.ts";
import { type Alongside, claimStatement, untilSettled, updateFact, writeFacts } from "./write-facts.ts";

export async function editFact(context: Context, actor: Actor, id: string, input: unknown): Promise<MemoryView> {
  const access = await openFact(context, actor, id, "change");
  const { repository } = access;
  const request = parseRequest(editRequest, input);
  guardMemory(request);
  const commit = await resolveRef(context, repository, request.ref);
  const fact = await saveEdit(context, access, id, request, async (current) => {
    if (request.revision !== undefined && request.revision !== revisionOf(current)) {
      throw new IbidError(
        "conflict",
        "Someone else has edited this fact since you opened it. Load it again, and redo your change.",
      );
    }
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
export function saveEdit(
  context: Context,
  { repository, actor }: Access,
  id: string,
  request: EditRequest,
  citationsFor: (current: Fact) => Promise<Citation[]>,
  alongside?: Alongside<Fact>,
): Promise<Fact> {
  return untilSettled(context, repository, id, async () => {
    const current = await requireFact(context, repository, id);
    const [text, globs] = [request.fact ?? current.text, request.paths ?? current.globs];
    const key = statementKey(text, globs);
    const revised = { ...current, text, citations: await citationsFor(current) };
    const verdict = await prepareVerdict(readerOf(context, repository), revised, await findCommit(context, repository));
    return writeFacts(context, repository.id, async (write) => {
      const holder = await claimStatement(context, write.tx, repository.id, key);
      if (holder && holder !== id) {
        throw new IbidError("invalid_request", `The fact ${holder} already says this. Delete one of the two instead.`);
      }
      const edited = await updateFact(write.tx, current, {
        ...verdict(write),
        text,
        globs,
        statementKey: key,
        subject: request.subject || undefined,
        reason: request.reason,
        sourceAgent: request.source?.agent,
        sourceModel: request.source?.model,
        sourceUrl: request.source?.url,
      });
      if (text !== current.text) {
        const wording = { memoryId: id, text: current.text, replacedBy: actor.login, replacedAt: context.clock.now() };
        await write.tx.wording.create({ data: wording });
      }
      const details = { fields: editedFields(request) };
      await audit(context, write.tx, actor, { action: "memory.edited", targets: [id], details, repository });
      await write.recheck([current, edited]);
      await alongside?.(write.tx, edited);
      return edited;
    });
  });
}
