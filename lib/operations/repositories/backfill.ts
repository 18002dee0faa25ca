import { IbidError } from "../../base/errors.ts";
import { type Actor, requirePerson } from "../../domain/access.ts";
import type { BackfillView } from "../../domain/learning.ts";
import { backfillRequest, DEFAULT_BACKFILL_PULLS } from "../../domain/learning-requests.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Context } from "../context.ts";
import { openRepository, type RepositoryKey } from "./open-repository.ts";
import { beginBackfill, queueBackfill } from "./request-learning.ts";

export async function getBackfill(context: Context, actor: Actor, key: RepositoryKey): Promise<BackfillView> {
  return viewBackfill(context, (await openRepository(context, actor, key, "browse")).repository.id);
}

/** A running backfill continues and a failed one resumes, unless another number of pull requests is asked for. */
export async function startBackfill(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<BackfillView> {
  const { repository } = await openRepository(context, actor, key, "change");
  requirePerson(actor, "start a backfill");
  const { pulls } = parseRequest(backfillRequest, input);
  if (!repository.learningEnabled) {
    const detail = "Learning is off for this repository. One of its admins can turn it on in its settings.";
    throw new IbidError("policy_blocked", detail, { blockedBy: "repository" });
  }
  await context.db.$transaction(async (tx) => {
    const where = { repositoryId: repository.id };
    const run = await tx.backfill.findUnique({ where });
    if (!run || run.state === "done" || (pulls ?? run.wanted) !== run.wanted) {
      return beginBackfill(context, tx, repository, pulls ?? DEFAULT_BACKFILL_PULLS);
    }
    const { count } = await tx.backfill.updateMany({
      where: { ...where, state: "failed" },
      data: { state: "running" },
    });
    if (count > 0) await queueBackfill(context, tx, { ...run, ownerId: repository.ownerId });
  });
  context.queue.wake("backfill");
  return viewBackfill(context, repository.id);
}

export async function viewBackfill(context: Context, repositoryId: bigint): Promise<BackfillView> {
  const run = await context.db.backfill.findUnique({ where: { repositoryId } });
  if (!run)
    return {
      state: "none",
      wanted: DEFAULT_BACKFILL_PULLS,
      done: 0,
      total: null,
      suggested: 0,
      resumesAt: null,
      startedAt: null,
    };
  const resumesAt = run.state === "running" && run.pausedUntil ? run.pausedUntil.toISOString() : null;
  return {
    state: resumesAt ? "paused" : run.state,
    wanted: run.wanted,
    done: run.done,
    total: run.nextPage === null ? run.pullNumbers.length : null,
    suggested: run.suggested,
    resumesAt,
    startedAt: run.startedAt.toISOString(),
  };
}
