import { randomUUID } from "node:crypto";
import { LEARNER } from "../../domain/learning.ts";
import { limits, repositoryFull } from "../../domain/limits.ts";
import type { StoreRequest } from "../../domain/requests.ts";
import { defaultSubject } from "../../domain/statement.ts";
import { audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { firstVote } from "../memories/cast-vote.ts";
import { type ActivityEvent, recordActivities } from "../memories/record-activity.ts";
import type { Access } from "../repositories/open-repository.ts";
import type { Terms } from "./approval.ts";
import { type Fact, voterIn } from "./fact.ts";
import type { VerdictColumns } from "./stored-verdict.ts";
import { deleteFactRows, type Write } from "./write-facts.ts";

interface NewFact {
  request: StoreRequest;
  columns: VerdictColumns & Terms & { statementKey: string };
}

/** For facts that Ibid learned. With a `weight` on their usefulness, they start without their author's upvote. */
interface Learned {
  event: ActivityEvent;
  weight?: number;
}

export async function createFact(
  context: Context,
  access: Access,
  write: Write,
  fact: NewFact & { learned?: Learned },
) {
  return (await createFacts(context, access, write, [fact], fact.learned))[0] as Fact;
}

/** Inserts facts with their first votes, audit entries and activity entries. Their statements are free. */
export async function createFacts(
  context: Context,
  access: Access,
  { tx, factCount, holder }: Write,
  facts: NewFact[],
  learned?: Learned,
): Promise<Fact[]> {
  const now = context.clock.now();
  const excess = Math.min(facts.length, factCount + facts.length - limits.factsPerRepository);
  if (excess > 0) {
    const cleared = await deleteFactRows(tx, holder.id, { expiresAt: { lte: now } }, 100);
    if (cleared.length < excess) throw repositoryFull();
  }
  const { repository, actor } = access;
  const planned = facts.map(({ request, columns }, index) => {
    // A millisecond apart, since of two that contradict each other the later one is recalled.
    const createdAt = new Date(now.getTime() - (facts.length - 1 - index));
    const { votes, ...voted } = firstVote(context, voterIn(access), createdAt);
    const citedPath = columns.citations.find((citation) => citation.type === "file")?.anchors[0]?.path;
    const data = {
      ...columns,
      ...voted,
      id: randomUUID(),
      scope: "repository" as const,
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
    };
    return { data, votes: votes.createMany.data.map((vote) => ({ ...vote, memoryId: data.id })) };
  });
  const rows = await tx.memory.createManyAndReturn({ data: planned.map(({ data }) => data) });
  // SQL promises no order.
  rows.sort((a, b) => a.createdAt.getTime() - b.createdAt.getTime());
  if (learned?.weight === undefined) await tx.vote.createMany({ data: planned.flatMap(({ votes }) => votes) });
  const creator = learned ? { userId: null, login: LEARNER } : actor;
  await audit(context, tx, creator, {
    action: "memory.created",
    targets: rows.map(({ id }) => id),
    place: placeOfRepository(repository),
  });
  const event = learned?.event ?? { cause: "stored", by: actor.login };
  const entries = rows.map((row) => ({ subject: row, event: { ...event, suggested: row.state === "suggested" } }));
  await recordActivities(context, tx, entries);
  await tx.repository.updateMany({ where: { id: holder.id }, data: { factCount: { increment: rows.length } } });
  const author = actor.userId === null ? null : { login: actor.login };
  return rows.map((row) => ({ ...row, author }) as Fact);
}
