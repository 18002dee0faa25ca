import { randomUUID } from "node:crypto";
import { limits, repositoryFull } from "../../domain/limits.ts";
import type { StoreRequest } from "../../domain/requests.ts";
import { defaultSubject } from "../../domain/statement.ts";
import { auditEntries, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { firstVote } from "../memories/cast-vote.ts";
import { activityRow } from "../memories/record-activity.ts";
import type { Access } from "../repositories/open-repository.ts";
import type { Terms } from "./approval.ts";
import { type Fact, voterIn } from "./fact.ts";
import type { VerdictColumns } from "./stored-verdict.ts";
import { deleteFactRows, type Write } from "./write-facts.ts";

type Columns = VerdictColumns & Terms & { statementKey: string };

/** The memory, vote, audit and activity rows of a new fact. */
export function draftFact(context: Context, access: Access, request: StoreRequest, columns: Columns) {
  const { repository, actor } = access;
  const { votes, ...voted } = firstVote(context, voterIn(access));
  const citedPath = columns.citations.find((citation) => citation.type === "file")?.anchors[0]?.path;
  const memory = {
    ...columns,
    ...voted,
    id: randomUUID(),
    scope: "repository" as const,
    repositoryId: repository.id,
    authorId: actor.userId,
    text: request.fact,
    subject: request.subject || defaultSubject(citedPath),
    reason: request.reason ?? "",
    globs: request.paths ?? [],
    sourceAgent: request.source?.agent ?? null,
    sourceModel: request.source?.model ?? null,
    sourceUrl: request.source?.url ?? null,
    origins: [],
    replacesIds: [],
    earlierWordingOf: null,
    stateBeforeSecret: null,
    restatedAt: null,
    version: 0,
    edits: 0,
    changedIn: 0,
  };
  const place = placeOfRepository(repository);
  const entries = auditEntries(context, actor, { action: "memory.created", targets: [memory.id], place });
  const fact: Fact = { ...memory, pendingEdit: null, author: actor.userId === null ? null : { login: actor.login } };
  const activity = activityRow(context, memory, {
    cause: "stored",
    by: actor.login,
    suggested: memory.state === "suggested",
  });
  return {
    fact,
    activity,
    memory,
    votes: votes.createMany.data.map((vote) => ({ ...vote, memoryId: memory.id })),
    entries,
  };
}

type Draft = ReturnType<typeof draftFact>;

export async function createFact(context: Context, { tx, factCount, holder }: Write, draft: Draft): Promise<Fact> {
  if (factCount >= limits.factsPerRepository) {
    const cleared = await deleteFactRows(tx, holder.id, { expiresAt: { lte: context.clock.now() } }, 100);
    if (cleared.length === 0) throw repositoryFull();
  }
  await tx.memory.createMany({ data: draft.memory });
  await tx.vote.createMany({ data: draft.votes });
  await tx.auditEntry.createMany({ data: draft.entries });
  await tx.activity.createMany({ data: draft.activity });
  await tx.repository.update({ where: { id: holder.id }, data: { factCount: { increment: 1 } }, select: { id: true } });
  return draft.fact;
}
