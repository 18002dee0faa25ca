import { randomUUID } from "node:crypto";
import type { Tx } from "../../db/database.ts";
import type { Timing } from "../../db/queue.ts";
import { DEFAULT_BACKFILL_PULLS } from "../../domain/learning-requests.ts";
import { anySituation, decide, type RepositoryPolicy } from "../../domain/policy.ts";
import { READER_VERSION } from "../../learning/read-file-facts.ts";
import type { Context } from "../context.ts";
import type { Repository } from "./repository.ts";

export function mayLearn(repository: RepositoryPolicy & { learningEnabled: boolean }): boolean {
  return repository.learningEnabled && !decide("facts", { ...anySituation, repository }).blocker;
}

/** A low priority, since thousands of new repositories must not delay the reading of a push. */
export const IN_BULK = { priority: -1 };

export function queueReading(context: Context, tx: Tx, repositoryId: bigint, options?: Timing): Promise<void> {
  return context.queue.add(tx, "reading", `repository ${repositoryId}`, { repositoryId: `${repositoryId}` }, options);
}

/** For a repository that this release has not read. It is marked, so that it is queued once. */
export async function queueFirstReading(context: Context, tx: Tx, repositoryId: bigint, options?: Timing) {
  const queued = { queued: true, commit: null, readerVersion: READER_VERSION };
  await tx.reading.upsert({ where: { repositoryId }, create: { repositoryId, ...queued }, update: queued });
  await queueReading(context, tx, repositoryId, options);
}

/** Queues a reading of all its files, even unchanged ones. */
export async function queueRereading(context: Context, tx: Tx, repositoryId: bigint): Promise<void> {
  await tx.reading.updateMany({ where: { repositoryId }, data: { commit: null } });
  await queueReading(context, tx, repositoryId);
}

export async function requestReading(context: Context, repositoryId: bigint): Promise<void> {
  await context.db.$transaction((tx) => queueReading(context, tx, repositoryId));
  context.queue.wake("reading");
}

/** No sweep reads an archived repository, so whoever opens one starts that. */
export async function readOnDemand(context: Context, repository: Repository): Promise<void> {
  const where = { repositoryId: repository.id };
  const reading = await context.db.reading.findUnique({ where, select: { readerVersion: true } });
  if (reading?.readerVersion === READER_VERSION || !mayLearn(repository)) return;
  await context.db.$transaction((tx) => queueFirstReading(context, tx, repository.id));
  context.queue.wake("reading");
}

export interface BackfillRun {
  repositoryId: bigint;
  ownerId: bigint;
  runId: string;
}

/** An account's backfills run one at a time, since they share its rate limit. */
export function queueBackfill(
  context: Context,
  tx: Tx,
  { repositoryId, ownerId, runId }: BackfillRun,
  options?: Timing,
): Promise<void> {
  const job = { repositoryId: `${repositoryId}`, runId, priority: options?.priority };
  return context.queue.add(tx, "backfill", `account ${ownerId}`, job, options);
}

/** Replaces any earlier backfill. */
export async function beginBackfill(
  context: Context,
  tx: Tx,
  { id: repositoryId, ownerId }: { id: bigint; ownerId: bigint },
  wanted: number,
  options?: Timing,
): Promise<void> {
  const runId = randomUUID();
  const startedAt = context.clock.now();
  await tx.backfill.deleteMany({ where: { repositoryId } });
  const data = { repositoryId, runId, wanted, startedAt };
  const { count } = await tx.backfill.createMany({ data, skipDuplicates: true });
  if (count > 0) await queueBackfill(context, tx, { repositoryId, ownerId, runId }, options);
}

/** For a repository that the App has just gained. Call `wakeLearning` once the transaction has committed. */
export async function beginLearning(context: Context, tx: Tx, repository: { id: bigint; ownerId: bigint }) {
  await queueReading(context, tx, repository.id, IN_BULK);
  await beginBackfill(context, tx, repository, DEFAULT_BACKFILL_PULLS, IN_BULK);
}

/** Deletes its reading and backfill state, so that the next sweep starts both. */
export async function forgetReadings(tx: Tx, repositoryId: bigint): Promise<void> {
  await tx.reading.deleteMany({ where: { repositoryId } });
  await tx.backfill.deleteMany({ where: { repositoryId } });
}

export function wakeLearning(context: Context): void {
  context.queue.wake("reading");
  context.queue.wake("backfill");
}

/** Looks for repositories that have not been read: new ones, and those that policy did not allow until now. */
export function queueSweep(context: Context, tx: Tx, ownerId: bigint | undefined): Promise<void> {
  return context.queue.add(tx, "sweep", "all", { ownerId: ownerId?.toString() });
}

export async function requestSweep(context: Context, ownerId?: bigint): Promise<void> {
  await context.db.$transaction((tx) => queueSweep(context, tx, ownerId));
  context.queue.wake("sweep");
}
