import { randomUUID } from "node:crypto";
import { LEARNER } from "../../domain/learning.ts";
import { limits, repositoryFull } from "../../domain/limits.ts";
import type { StoreRequest } from "../../domain/requests.ts";
import { defaultSubject } from "../../domain/statement.ts";
import { audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { firstVote } from "../memories/cast-vote.ts";
import { type ActivityEvent, recordActivity } from "../memories/record-activity.ts";
import type { Access } from "../repositories/open-repository.ts";
import type { Terms } from "./approval.ts";
import { type Fact, voterIn } from "./fact.ts";
import type { VerdictColumns } from "./stored-verdict.ts";
import { deleteFactRows, type Write } from "./write-facts.ts";

interface NewFact {
  request: StoreRequest;
  columns: VerdictColumns & Terms & { statementKey: string };
  /** For a fact that Ibid learned. With a `weight` on its usefulness, it starts without its author's upvote. */
  learned?: { event: ActivityEvent; weight?: number };
}

/** Inserts a fact with its first vote, audit entry and activity entry. */
export async function createFact(
  context: Context,
  access: Access,
  { tx, factCount, holder }: Write,
  { request, columns, learned }: NewFact,
): Promise<Fact> {
  if (factCount >= limits.factsPerRepository) {
    const cleared = await deleteFactRows(tx, holder.id, { expiresAt: { lte: context.clock.now() } }, 100);
    if (cleared.length === 0) throw repositoryFull();
  }
  const { repository, actor } = access;
  const { votes, ...voted } = firstVote(context, voterIn(access));
  const citedPath = columns.citations.find((citation) => citation.type === "file")?.anchors[0]?.path;
  const row = await tx.memory.create({
    data: {
      ...columns,
      ...voted,
      id: randomUUID(),
      scope: "repository",
      repositoryId: repository.id,
      authorId: actor.userId,
      writtenBy: learned ? LEARNER : voted.writtenBy,
      usefulness: voted.usefulness * (learned?.weight ?? 1),
      text: request.fact,
      subject: request.subject || defaultSubject(citedPath),
      reason: request.reason ?? "",
      globs: request.paths ?? [],
      sourceAgent: request.source?.agent,
      sourceModel: request.source?.model,
      sourceUrl: request.source?.url,
    },
  });
  if (learned?.weight === undefined) {
    await tx.vote.createMany({ data: votes.createMany.data.map((vote) => ({ ...vote, memoryId: row.id })) });
  }
  const creator = learned ? { userId: null, login: LEARNER } : actor;
  await audit(context, tx, creator, {
    action: "memory.created",
    targets: [row.id],
    place: placeOfRepository(repository),
  });
  const event = learned?.event ?? { cause: "stored", by: actor.login };
  await recordActivity(context, tx, row, { ...event, suggested: row.state === "suggested" });
  await tx.repository.updateMany({ where: { id: holder.id }, data: { factCount: { increment: 1 } } });
  return { ...row, author: actor.userId === null ? null : { login: actor.login } } as Fact;
}
