import type { Actor } from "../../domain/access.ts";
import { anySituation, decide, decisionOf } from "../../domain/policy.ts";
import type { Context } from "../context.ts";
import { waitsForDecision } from "../memories/edits.ts";
import { viewBackfill } from "../repositories/backfill.ts";
import { type Access, openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { githubUrlOf } from "../repositories/repository.ts";
import { mayLearn } from "../repositories/request-learning.ts";
import { liveFactsOf, mayBeRechecked } from "./fact.ts";

export type RepositoryHeading = Awaited<ReturnType<typeof headingOf>>;

export async function describeRepository(context: Context, actor: Actor, key: RepositoryKey) {
  return headingOf(context, await openRepository(context, actor, key, "browse"));
}

/** The data for the header of a repository's pages. */
export async function headingOf(context: Context, { repository, role }: Access) {
  const { id, owner, name, defaultBranch } = repository;
  const reading = await context.db.reading.findUnique({
    where: { repositoryId: id },
    select: { commit: true, queued: true },
  });
  const allowed = mayLearn(repository);
  return {
    repository: { owner, name, defaultBranch, private: repository.private, url: githubUrlOf(context, repository) },
    isAdmin: role === "admin",
    policy: decisionOf(decide("facts", { ...anySituation, repository })),
    suggested: await context.db.memory.count({ where: { ...liveFactsOf(context, repository), ...waitsForDecision } }),
    rechecks: await context.db.memory.count({
      where: { ...liveFactsOf(context, repository), ...mayBeRechecked, recheckDue: true },
    }),
    withSecrets: await context.db.memory.count({
      where: { ...liveFactsOf(context, repository), stateBeforeSecret: { not: null } },
    }),
    learning: {
      allowed,
      /** Its files are being read for the first time. */
      reading: allowed && (!reading || reading.queued || (!reading.commit && repository.verifiedCommit !== null)),
      backfill: await viewBackfill(context, id),
    },
  };
}
