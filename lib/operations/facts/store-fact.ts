import { mergeCitations } from "../../citations/reanchor.ts";
import type { Actor } from "../../domain/access.ts";
import type { Citation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import type { StoreAnswer } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type StoreRequest, storeRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import { noteActivity } from "../activity/note-activity.ts";
import type { Context } from "../context.ts";
import { castVote } from "../memories/cast-vote.ts";
import { type Alongside, type Stored, withAuthor } from "../memories/memory-row.ts";
import { linkReplaced, refuseUnapprovedLink } from "../memories/replacements.ts";
import { deskOfFacts } from "../recall/desk.ts";
import { similarTo } from "../recall/similar.ts";
import { type Access, openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { findCommit, readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { prepareVerdict, type VerdictColumns } from "../verdicts/stored-verdict.ts";
import { anchorRequestCitations } from "./anchor-citations.ts";
import { termsFor } from "./approval.ts";
import { createFact, createFactAlone, draftFact } from "./create-fact.ts";
import { type Fact, findFacts, voterIn } from "./fact.ts";
import { viewFact } from "./present-fact.ts";
import { claimStatement, overtaken, untilSettled, updateFact, writeFacts } from "./write-facts.ts";

export async function storeFact(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<StoreAnswer> {
  const access = await openRepository(context, actor, key, "change");
  const request = parseRequest(storeRequest, input);
  guardMemory(request);
  return storeGuardedFact(context, access, request);
}

export async function storeGuardedFact(context: Context, access: Access, request: StoreRequest): Promise<StoreAnswer> {
  const commit = await resolveRef(context, access.repository, request.ref);
  const at = { fact: request.fact, commit, refName: request.ref ?? access.repository.defaultBranch };
  const citations = await anchorRequestCitations(context, access, request.citations, at);
  const { outcome, memory } = await saveStatement(context, access, request, citations);
  const revision = { commit, unreadable: false };
  const similar = await similarTo(await deskOfFacts(context, access, revision), memory);
  return { outcome, memory: await viewFact(context, access, memory, revision), similar };
}

/** Creates the fact, or reinforces the one that says the same. The request has passed the guard. */
export async function saveStatement(
  context: Context,
  access: Access,
  request: StoreRequest,
  citations: Citation[],
  alongside?: Alongside<Stored>,
): Promise<Stored> {
  const { repository } = access;
  const terms = await termsFor(context, access, request.suggested);
  const key = statementKey(request.fact, request.paths ?? []);
  const reader = readerOf(context, repository);
  return untilSettled(context, repository, key, async () => {
    const head = await findCommit(context, repository);
    const asNew = () => prepareVerdict(reader, { text: request.fact, citations }, head);
    const draft = (columns: VerdictColumns) =>
      draftFact(context, access, request, { ...terms, ...columns, statementKey: key });
    if (!alongside && !request.replaces) {
      const alone = draft((await asNew())(repository));
      if (await createFactAlone(context, access, alone)) return { outcome: "created", memory: alone.fact };
    }
    const [known] = await findFacts(context, repository, { statementKey: key });
    const merged = known && { ...known, citations: await mergeCitations(reader, known, citations) };
    const verdict = await (merged ? prepareVerdict(reader, merged, head) : asNew());
    return writeFacts(context, repository.id, async (write) => {
      if ((await claimStatement(context, write.tx, repository.id, key)) !== (known?.id ?? null)) throw overtaken();
      let stored: Stored;
      if (known) {
        await updateFact(write.tx, known, verdict(write));
        if (merged && merged.citations.length > known.citations.length) {
          await noteActivity(context, write.tx, known, { cause: "repeated", by: access.actor.login });
        }
        stored = { outcome: "reinforced", memory: await castVote(context, write.tx, known.id, voterIn(access), true) };
      } else {
        stored = { outcome: "created", memory: await createFact(context, write, draft(verdict(write))) };
      }
      if (request.replaces) {
        const where = { id: stored.memory.id };
        if (known && repository.requireApproval) refuseUnapprovedLink(known, request.replaces);
        await linkReplaced(context, write.tx, write.holder, where.id, request.replaces);
        const count = [request.replaces].flat().length;
        if (count > 0)
          await noteActivity(context, write.tx, stored.memory, { cause: "replacing", by: access.actor.login, count });
        stored.memory = (await write.tx.memory.findUniqueOrThrow({ where, include: withAuthor })) as Fact;
      }
      await write.recheck([stored.memory]);
      await alongside?.(write.tx, stored);
      return stored;
    });
  });
}
