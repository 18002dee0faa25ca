import { addDays } from "../../base/clock.ts";
import type { Tx } from "../../db/database.ts";
import { isVotedDown, usefulness, type VoteKind, withVote } from "../../domain/votes.ts";
import type { Context } from "../context.ts";
import { type MemoryRow, memoryNotFound, withAuthor } from "./memory-row.ts";
import { recordActivity } from "./record-activity.ts";

export interface Voter {
  voter: string;
  /** How long an upvote keeps the memory. */
  retentionDays: number;
}

/** Storing a memory counts as its author's upvote. */
export function firstVote(context: Context, { voter, retentionDays }: Voter, now = context.clock.now()) {
  const votes = withVote([], voter, "implied", now);
  return {
    writtenBy: voter,
    usefulness: usefulness(votes),
    votes: { createMany: { data: votes } },
    createdAt: now,
    expiresAt: addDays(now, retentionDays),
  };
}

/** Only an upvote moves the expiry, and only downvotes change the state. */
export async function castVote(context: Context, tx: Tx, id: string, by: Voter, kind: VoteKind): Promise<MemoryRow> {
  const up = kind !== "downvote";
  const now = context.clock.now();
  const memory = await tx.memory.findUnique({
    where: { id, expiresAt: { gt: now } },
    select: { scope: true, state: true, deliveryWeight: true, votes: { omit: { memoryId: true } } },
  });
  if (!memory) throw memoryNotFound();
  const votes = withVote(memory.votes, by.voter, kind, now);
  const updated = await tx.memory.update({
    where: { id },
    data: {
      votes: { deleteMany: {}, createMany: { data: votes } },
      usefulness: usefulness(votes) + memory.deliveryWeight,
      expiresAt: up ? addDays(now, by.retentionDays) : undefined,
      state: memory.state !== "suggested" && !up && isVotedDown(memory.scope, votes) ? "hidden" : undefined,
    },
    include: withAuthor,
  });
  if (updated.repositoryId && updated.state !== memory.state)
    await recordActivity(context, tx, updated, { cause: "hidden" });
  return updated as MemoryRow;
}
