import { setTimeout as delay } from "node:timers/promises";
import { addDays } from "../../base/clock.ts";
import type { Attempt, JobData } from "../../db/queue.ts";
import { isReadFor, READER_VERSION } from "../../learning/read-file-facts.ts";
import type { Context } from "../context.ts";
import { refreshVerdicts } from "../facts/refresh-verdicts.ts";
import { findRepository } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { mayLearn } from "../repositories/request-learning.ts";
import { readerOf } from "../repositories/resolve-ref.ts";
import { learnFromFiles } from "./learn-from-files.ts";
import { COMMITS_READ, followRenames, learnFromHistory } from "./learn-from-history.ts";

const POLL_MS = 200;

/** Learns from the default branch's files and history, as far as they have changed since they were last read. */
export async function readRepository(context: Context, job: JobData["reading"], attempt: Attempt): Promise<void> {
  const repositoryId = BigInt(job.repositoryId);
  // Delete its reading state, so that the next sweep reads it again once learning is allowed.
  const markAsDue = () => context.db.reading.deleteMany({ where: { repositoryId } });
  const findAllowed = async () => {
    const repository = await findRepository(context, repositoryId);
    return repository && mayLearn(repository) ? repository : undefined;
  };
  try {
    const beforeFetch = await findAllowed();
    const head = beforeFetch ? await refreshVerdicts(context, beforeFetch) : null;
    // Load the policy again: a first fetch can take minutes, just when an admin is likely to set it.
    const repository = beforeFetch && (await findAllowed());
    await (repository ? readChanges(context, repository, head) : markAsDue());
  } catch (error) {
    if (attempt.last) await markAsDue();
    throw error;
  }
}

async function readChanges(context: Context, repository: Repository, head: string | null): Promise<void> {
  const where = { repositoryId: repository.id };
  const reader = readerOf(context, repository);
  const earlier = await context.db.reading.findUnique({ where });
  const last = earlier?.readerVersion === READER_VERSION ? earlier.commit : null;
  let historyDueAt = earlier?.historyDueAt ?? null;
  let report: Partial<Awaited<ReturnType<typeof learnFromFiles>>> = {};
  if (head && head !== last) {
    const changes = last && (await reader.has(last)) ? await reader.changes(last, head) : null;
    const isRead = changes?.some(({ path }) => isReadFor(path) || earlier?.imported.includes(path)) ?? true;
    if (isRead) report = await learnFromFiles(context, repository, head, last === null);
    await followRenames(context, repository, head);
    if (!historyDueAt || historyDueAt <= context.clock.now()) {
      // A long history is slow to read and changes little with one commit, so it is read at most once a day.
      const isLong = (await learnFromHistory(context, repository, head)) === COMMITS_READ;
      historyDueAt = isLong ? addDays(context.clock.now(), 1) : null;
    }
  }
  const reading = { commit: head, queued: false, readerVersion: READER_VERSION, historyDueAt, ...report };
  await context.db.reading.upsert({ where, create: { ...where, ...reading }, update: reading });
}

/** Returns once a repository's files have been read for the first time, or at the timeout. */
export async function awaitReading(context: Context, name: string, timeoutMs: number): Promise<void> {
  const repository = await findRepository(context, name);
  if (!repository || !mayLearn(repository)) return;
  const where = { repositoryId: repository.id, commit: { not: null } };
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await delay(POLL_MS)) {
    if ((await context.db.reading.count({ where })) > 0) return;
  }
}
