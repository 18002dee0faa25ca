import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { IbidError, isIbidError } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { findWorkspace, type Workspace } from "./workspace.ts";

/** The folder in which a command runs, and its git working tree. */
export interface Place {
  folder: string;
  workspace: Workspace | null;
}

export async function findPlace(folder: string): Promise<Place> {
  return { folder, workspace: await findWorkspace(folder) };
}

/** The repositories to read from, in order: the one that was named, or else the tree's own and then its upstream. */
export function sourcesOf({ workspace }: Place, named?: string): string[] {
  return named ? [named] : [workspace?.repository, workspace?.upstream].filter((name) => typeof name === "string");
}

/** Falls back to the next repository only on `not_found`. */
export async function readFirstKnown<T>(sources: string[], read: (repository: string) => Promise<T>): Promise<T> {
  const [first, ...rest] = sources;
  if (!first) throw noRepository();
  try {
    return await read(first);
  } catch (error) {
    if (rest.length === 0 || !isIbidError(error, "not_found")) throw error;
    return readFirstKnown(rest, read);
  }
}

/** A store never picks the upstream itself, since that may have more readers than the forge that the branch pushes to. */
export function noRepository(upstream?: string | null): IbidError {
  const name = upstream ?? "owner/name";
  const problem = upstream
    ? `This branch does not push to GitHub. To store for everyone who reads ${upstream},`
    : "No git remote of this folder names a repository. To name one,";
  const advice = `pass --repo ${name} (in a tool call, "repository": "${name}"), or set IBID_REPOSITORY=${name}.`;
  return new IbidError("invalid_request", `${problem} ${advice}`);
}

export function repositoryRoute(repository: string): string {
  return `/repos/${repository.split("/").map(encodeURIComponent).join("/")}`;
}

/** Converts an absolute or folder-relative path to one relative to the tree's root. Null if it is outside the tree. */
export function pathInTree({ folder, workspace }: Place, written: string): string | null {
  if (!workspace) return null;
  // The root may be behind a symlink, as /tmp is on macOS. Symlinks inside the tree are not resolved.
  const root = realPath(workspace.root);
  const below: string[] = [];
  let found: string | null = null;
  const full = resolve(realPath(folder), written.replaceAll("\\", "/"));
  const direct = relative(root, full);
  if (direct.split(sep)[0] !== ".." && !isAbsolute(direct)) return direct.replaceAll(sep, "/") || null;
  for (let above = full; above !== dirname(above); above = dirname(above)) {
    if (realPath(above) === root) found = join(...below).replaceAll(sep, "/");
    below.unshift(basename(above));
  }
  return found;
}

function realPath(path: string): string {
  return orUndefined(() => realpathSync.native(path)) ?? path;
}
