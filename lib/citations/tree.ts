import { inTurn } from "../base/work.ts";
import type { Anchor } from "../domain/citation.ts";
import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import { isDocument } from "./comments.ts";
import { testPath } from "./destinations.ts";
import type { CodeReader, FileChange } from "./reader.ts";
import { readSource, type Source } from "./source.ts";

/** A repository at one commit. */
export interface Tree {
  reader: CodeReader;
  commit: string;
  /** A later commit that lacks what is looked for. Then only files that differ from it can have that. */
  lostBy?: string;
}

/** The files among which a name is looked for. */
export async function filesOf({ reader, commit, lostBy }: Tree): Promise<FileChange[]> {
  const changes = await reader.changes(lostBy ?? null, commit);
  return lostBy ? inTurn(() => changes.filter(({ after }) => after)) : changes;
}

/** Null unless the path is a text file there. */
export async function sourceAt({ reader, commit }: Tree, path: string) {
  const entry = await reader.entry(commit, path);
  const source = entry?.kind === "file" && (await readSource(reader, path, entry.id));
  return source ? { path, entry, source } : null;
}

/** The file of cited lines as it was anchored, if the repository still has it. */
export async function anchoredSource(reader: CodeReader, { path, range, objectId }: Anchor): Promise<Source | null> {
  return range && objectId && (await reader.has(objectId)) ? readSource(reader, path, objectId) : null;
}

/**
 * The files that hold a word and could take the place of the file `like`. Documents, changelogs and tests go on
 * mentioning what the code has lost, so they are no evidence for code.
 */
export async function searchLike({ reader, commit }: Tree, word: string, like = ""): Promise<string[]> {
  const isLike = (path: string) =>
    isDocument(path) === isDocument(like) && (testPath.test(like) || !testPath.test(path));
  return (await reader.search(commit, word)).filter((path) => isLike(path) && !isSensitivePath(path));
}
