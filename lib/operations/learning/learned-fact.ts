import { isRefusal } from "../../base/errors.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { MachineActor, PersonActor } from "../../domain/access.ts";
import type { Citation, CodeCitation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { LEARNER, type LearnedKind, learnedSources } from "../../domain/learning.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { type StoreRequest, storeRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import { audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { createFact } from "../facts/create-fact.ts";
import type { Fact } from "../facts/fact.ts";
import type { VerdictColumns } from "../facts/stored-verdict.ts";
import { claimStatement, deleteFactRows, versionConflict, type Write, writeFacts } from "../facts/write-facts.ts";
import { firstVote } from "../memories/cast-vote.ts";
import { evict } from "../memories/open-cache.ts";
import { type ActivityEvent, recordActivity } from "../memories/record-activity.ts";
import type { Access } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";

/** The actor for Ibid's own writes. */
export function learnerIn(repository: Repository): Access {
  const reach = { login: LEARNER, readOnly: false, surface: null, expiresAt: null };
  const actor: MachineActor = { ...reach, userId: null, via: "token", scope: "memory", repositoryId: repository.id };
  return { actor, repository, role: "write" };
}

/** Returns null instead of throwing a refusal, since there is no user to report it to. */
export async function unlessRefused<T>(work: () => T | Promise<T>): Promise<T | null> {
  try {
    return await work();
  } catch (error) {
    if (isRefusal(error)) return null;
    throw error;
  }
}

/** What is learned passes the same limits and the same guard as any store. */
export function guardedRequest(kind: LearnedKind, wanted: StoreRequest): Promise<StoreRequest | null> {
  return unlessRefused(() => {
    const request = parseRequest(storeRequest, {
      ...wanted,
      source: { agent: learnedSources[kind], ...wanted.source },
    });
    guardMemory(request);
    return request;
  });
}

export const keyOf = ({ fact, paths = [] }: Pick<StoreRequest, "fact" | "paths">) => statementKey(fact, paths);

/** A citation that learning created. A person's repeat has a later batch. */
export const isRead = (citation?: Citation): citation is CodeCitation =>
  citation?.type === "file" && citation.batch === 0;

export interface NewLearnedFact {
  kind: LearnedKind;
  request: StoreRequest;
  keys: string[];
  confidence: number;
  /** A file of the repository states it, so it is active without approval. */
  standing?: boolean;
  /** The writer of the comment, which counts as their upvote. */
  author?: PersonActor;
  /** Without an author: a factor from 0 to 1 on its initial usefulness. */
  priority?: number;
  event: ActivityEvent;
}

/** A fact without an upvote starts below one that someone stored two months ago. */
const UNVOUCHED_WEIGHT = 0.25;

export function unvouchedUsefulness(context: Context, priority: number): number {
  return firstVote(context, { voter: LEARNER, retentionDays: 0 }).usefulness * UNVOUCHED_WEIGHT * priority;
}

/** Throws a `VersionConflict` if the statement has been stored meanwhile. */
export async function createLearnedFact(
  context: Context,
  repository: Repository,
  write: Write,
  learnedFact: NewLearnedFact,
  verdict: VerdictColumns,
): Promise<Fact> {
  const { kind, request, keys, confidence, standing = false, author, priority = 1 } = learnedFact;
  if (await claimStatement(context, write.tx, repository.id, keyOf(request))) throw versionConflict();
  const access = learnerIn(repository);
  const fact = await createFact(context, { ...access, actor: author ?? access.actor }, write, {
    request,
    columns: {
      ...verdict,
      statementKey: keyOf(request),
      state: standing && !repository.requireApproval ? "active" : "suggested",
      billingType: repository.account.type,
      billingId: repository.account.id,
    },
    learned: { event: learnedFact.event, weight: author ? undefined : UNVOUCHED_WEIGHT * priority },
  });
  const data = { memoryId: fact.id, repositoryId: repository.id, kind, keys, confidence, standing };
  await write.tx.learnedFact.createMany({ data });
  await write.recheck([fact]);
  return fact;
}

/** Deletes learned facts that nobody has edited or upvoted. They leave no tombstone, so they can be learned again. */
export async function deleteUnendorsedFacts(context: Context, repository: Repository, ids: string[], commit: string) {
  if (ids.length === 0) return 0;
  const where: Prisma.MemoryWhereInput = { id: { in: ids }, writtenBy: LEARNER, votes: { none: { up: true } } };
  const removed = await writeFacts(context, repository.id, async (write) => {
    const rows = await deleteLearnedFacts(context, repository, write, where);
    const event = { cause: "dropped", count: rows.length, commit } as const;
    if (rows.length > 0) await recordActivity(context, write.tx, { id: null, repositoryId: repository.id }, event);
    return rows;
  });
  evict(context, { scope: "repository", id: repository.id }, removed);
  return removed.length;
}

export async function deleteLearnedFacts(
  context: Context,
  repository: Repository,
  { tx, recheck }: Write,
  where: Prisma.MemoryWhereInput,
) {
  const rows = await deleteFactRows(tx, repository.id, where);
  const targets = rows.map(({ id }) => id);
  const place = placeOfRepository(repository);
  await audit(context, tx, learnerIn(repository).actor, { action: "memory.deleted", targets, place });
  await recheck(rows);
  return rows;
}
