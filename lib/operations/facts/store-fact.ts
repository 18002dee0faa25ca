import { randomUUID } from "node:crypto";
import { mergeCitations } from "../../citations/reanchor.ts";
import type { Actor } from "../../domain/access.ts";
import type { Citation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { limits, tooLarge } from "../../domain/limits.ts";
import type { StoreAnswer } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type StoreRequest, storeRequest } from "../../domain/requests.ts";
import { defaultSubject, statementKey } from "../../domain/statement.ts";
import { audit, placeOfRepository } from "../audit/audit.ts";
import type { Context } from "../context.ts";
import { castVote, firstVote } from "../memories/cast-vote.ts";
import { type Alongside, type Stored, withAuthor } from "../memories/memory-row.ts";
import { linkReplaced, refuseUnapprovedLink } from "../memories/replacements.ts";
import { deskOfFacts } from "../recall/desk.ts";
import { similarTo } from "../recall/similar.ts";
import { type Access, openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { findCommit, readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { prepareVerdict } from "../verdicts/stored-verdict.ts";
import { anchorRequestCitations } from "./anchor-citations.ts";
import { type Terms, termsFor } from "./approval.ts";
import { type Fact, findFacts, voterIn } from "./fact.ts";
import { viewFact } from "./present-fact.ts";
import {
  claimStatement,
  overtaken,
  removeFacts,
  untilSettled,
  updateFact,
  type Write,
  writeFacts,
} from "./write-facts.ts";

export async function storeFact(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<StoreAnswer> {
  const access = await openRepository(context, actor, key, "change");
  const request = parseRequest(storeRequest, input);
  guardMemory(request);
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
    const [known] = await findFacts(context, repository, { statementKey: key });
    const cited = known
      ? { ...known, citations: await mergeCitations(reader, known, citations) }
      : { text: request.fact, citations };
    const verdict = await prepareVerdict(reader, cited, await findCommit(context, repository));
    return writeFacts(context, repository.id, async (write) => {
      if ((await claimStatement(context, write.tx, repository.id, key)) !== (known?.id ?? null)) throw overtaken();
      let stored: Stored;
      if (known) {
        await updateFact(write.tx, known, verdict(write));
        stored = { outcome: "reinforced", memory: await castVote(context, write.tx, known.id, voterIn(access), true) };
      } else {
        stored = {
          outcome: "created",
          memory: await createFact(context, access, write, request, { ...terms, statementKey: key, ...verdict(write) }),
        };
      }
      if (request.replaces) {
        const where = { id: stored.memory.id };
        if (known && terms.state === "suggested") refuseUnapprovedLink(known, request.replaces);
        await linkReplaced(context, write.tx, write.holder, where.id, request.replaces);
        stored.memory = (await write.tx.memory.findUniqueOrThrow({ where, include: withAuthor })) as Fact;
      }
      await write.recheck([stored.memory]);
      await alongside?.(write.tx, stored);
      return stored;
    });
  });
}

type Columns = ReturnType<Awaited<ReturnType<typeof prepareVerdict>>> & Terms & { statementKey: string };

async function createFact(
  context: Context,
  access: Access,
  write: Write,
  request: StoreRequest,
  columns: Columns,
): Promise<Fact> {
  const { repository, actor } = access;
  const now = context.clock.now();
  if (write.factCount >= limits.factsPerRepository) {
    const cleared = await removeFacts(write.tx, repository.id, { expiresAt: { lte: now } }, 100);
    if (cleared.length === 0) throw tooLarge("This repository", "100,000 facts", "Delete some first.");
  }
  const fact = await write.tx.memory.create({
    data: {
      ...columns,
      ...firstVote(context, voterIn(access)),
      id: randomUUID(),
      scope: "repository",
      repositoryId: repository.id,
      authorId: actor.userId,
      text: request.fact,
      subject:
        request.subject ||
        defaultSubject(columns.citations.find((citation) => citation.type === "file")?.anchors[0]?.path),
      reason: request.reason ?? "",
      globs: request.paths ?? [],
      sourceAgent: request.source?.agent,
      sourceModel: request.source?.model,
      sourceUrl: request.source?.url,
    },
    include: withAuthor,
  });
  await write.tx.repository.update({ where: { id: repository.id }, data: { factCount: { increment: 1 } } });
  await audit(context, write.tx, actor, {
    action: "memory.created",
    targets: [fact.id],
    place: placeOfRepository(repository),
  });
  return fact as Fact;
}
