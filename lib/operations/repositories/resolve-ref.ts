import { IbidError, isIbidError } from "../../base/errors.ts";
import type { GitReader } from "../../git/git-reader.ts";
import type { Context } from "../context.ts";
import { githubUrlOf, type Repository } from "./repository.ts";

export interface Revision {
  /** Null if it could not be read, and in a repository that has no commit yet. */
  commit: string | null;
  unreadable: boolean;
}

export function readerOf(context: Context, repository: Repository): GitReader {
  return context.mirrors.of(repository.id).reader;
}

/** As of the last acknowledged push or later. Null if GitHub has no such ref. */
export async function findCommit(context: Context, repository: Repository, ref?: string): Promise<string | null> {
  const remote = {
    url: `${githubUrlOf(context, repository)}.git`,
    token: () => context.github.gitToken(repository.installationId, repository.id),
    refsVersion: repository.refsVersion,
  };
  const name = ref === undefined || ref === "HEAD" ? `refs/heads/${repository.defaultBranch}` : ref;
  return context.mirrors.of(repository.id).resolve(remote, name);
}

/** Null only for the default branch of a repository that has no commit yet. */
export async function resolveRef(context: Context, repository: Repository, ref?: string): Promise<string | null> {
  const commit = await findCommit(context, repository, ref);
  if (commit || ref === undefined || ref === repository.defaultBranch) return commit;
  throw new IbidError(
    "ref_not_found",
    '"ref" is no branch, tag, commit or refs/pull/N/head of this repository. Push it first, or leave it out for the default branch.',
  );
}

/** For reading, where code that cannot be fetched makes verdicts `unknown` instead of failing the request. */
export async function revisionAt(context: Context, repository: Repository, ref?: string): Promise<Revision> {
  try {
    return { commit: await resolveRef(context, repository, ref), unreadable: false };
  } catch (error) {
    if (!isIbidError(error, "github_unavailable")) throw error;
    context.log.warn({ error, repositoryId: `${repository.id}` }, "answering without the code");
    return { commit: null, unreadable: true };
  }
}
