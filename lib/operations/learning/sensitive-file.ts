import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import type { GitReader } from "../../git/git-reader.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";

/** The share of their lines that two files must have in common to count as one that was renamed. */
const SIMILAR = 0.4;
/** Of more sensitive files than this, the rest are compared by their blob ids only. */
const MAX_FILES_READ = 200;

/**
 * Whether a commented file is sensitive under any name that it has: at the comment, where the pull request began,
 * at its head, or on the default branch.
 */
export async function isOrWasSensitive(
  context: Context,
  repository: Repository,
  pull: Pull,
  place: { commit: string; path: string },
): Promise<boolean> {
  const isSensitive = (path: string) => isSensitiveFile(path, repository.account.sensitivePaths, "file");
  if (isSensitive(place.path)) return true;
  const reader = readerOf(context, repository);
  const commit = await findCommit(context, repository, place.commit);
  const entry = commit && (await reader.entry(commit, place.path));
  if (!commit || !entry || entry.kind !== "file") return false;

  const base = await findCommit(context, repository, pull.baseCommit);
  const others = [
    base && (await reader.mergeBase(base, commit)),
    await findCommit(context, repository, pull.headCommit),
    await findCommit(context, repository),
  ];
  for (const other of new Set(others)) {
    if (!other || (await reader.entry(other, place.path))) continue;
    const changes = await reader.changes(commit, other);
    const onlyThere = changes.flatMap(({ path, before, after }) =>
      !before && after && isSensitive(path) ? after : [],
    );
    if (await resemblesAny(reader, entry.id, onlyThere)) return true;
  }
  return false;
}

async function resemblesAny(reader: GitReader, blobId: string, otherIds: string[]): Promise<boolean> {
  if (otherIds.length === 0) return false;
  if (otherIds.includes(blobId)) return true;
  const own = await substantialLines(reader, blobId);
  for (const otherId of otherIds.slice(0, MAX_FILES_READ)) {
    const theirs = await substantialLines(reader, otherId);
    const shared = [...theirs].filter((line) => own.has(line)).length;
    if (shared > 0 && 2 * shared >= SIMILAR * (own.size + theirs.size)) return true;
  }
  return false;
}

async function substantialLines(reader: GitReader, blobId: string): Promise<Set<string>> {
  const file = await reader.text(blobId);
  const lines = typeof file === "string" ? [] : file.lines.map((line) => line.trim());
  return new Set(lines.filter((line) => line.length > 3));
}
