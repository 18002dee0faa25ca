import { setTimeout as delay } from "node:timers/promises";
import type { Context } from "../context.ts";
import { findRepository } from "../repositories/open-repository.ts";
import { mayLearn } from "../repositories/request-learning.ts";

const POLL_MS = 200;

/** Returns once a repository's files have been read for the first time, or at the timeout. */
export async function awaitReading(context: Context, name: string, timeoutMs: number): Promise<void> {
  const repository = await findRepository(context, name);
  if (!repository || !mayLearn(repository)) return;
  const where = { repositoryId: repository.id, commit: { not: null } };
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await delay(POLL_MS)) {
    if ((await context.db.reading.count({ where })) > 0) return;
  }
}
