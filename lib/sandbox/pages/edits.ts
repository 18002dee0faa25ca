import { changedFiles } from "../git/diff.ts";
import { findEntry, readBlob, readCommits, readFileAt } from "../git/read.ts";
import type { FileChanges } from "../git/write-commit.ts";
import { found, HttpError } from "../http-error.ts";
import type { Place } from "./place.ts";

export function pushToDefaultBranch(
  { writer, repo, repository }: Place,
  message: string,
  files: FileChanges,
): Promise<string> {
  return writer.push(repo, { branch: repository.defaultBranch, message, files });
}

export async function renameFile(place: Place, path: string, newPath: string, content?: string): Promise<string> {
  if (await findEntry(place.gitDir, "HEAD", newPath)) throw new HttpError(409, `${newPath} already exists.`);
  const files = { [path]: null, [newPath]: content ?? found(await readFileAt(place.gitDir, "HEAD", path)) };
  return pushToDefaultBranch(place, `Rename ${path} to ${newPath}`, files);
}

/** Without `text`, the file is only renamed. */
export async function saveFile(place: Place, path: string, newPath: string, text: string | undefined): Promise<string> {
  const old = await readFileAt(place.gitDir, "HEAD", path);
  const content = old?.includes("\r\n") ? text?.replaceAll("\n", "\r\n") : text;
  if (newPath !== path) return renameFile(place, path, newPath, content);
  if (content === undefined || content === old?.toString()) throw new HttpError(422, "Nothing changed.");
  return pushToDefaultBranch(place, `${old ? "Update" : "Add"} ${path}`, { [path]: content });
}

export async function revertLastCommit(place: Place): Promise<string> {
  const { sha, parents, message } = found((await readCommits(place.gitDir, ["HEAD"], 1))[0]);
  if (!parents[0]) throw new HttpError(409, "The first commit cannot be reverted.");
  const files: FileChanges = {};
  for (const { path, oldPath, oldBlob, newBlob } of await changedFiles(place.gitDir, parents[0], sha)) {
    if (newBlob) files[path] ??= null;
    if (oldBlob) files[oldPath] = await readBlob(place.gitDir, oldBlob);
  }
  return pushToDefaultBranch(place, `Revert "${message.split("\n")[0]}"`, files);
}
