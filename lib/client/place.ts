import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { IbidError, isIbidError } from "../base/errors.ts";
import { findWorkspace, type Workspace } from "./workspace.ts";

/** Where a command runs. */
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

/** Goes on to the next repository only if the server does not know this one. */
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

export function noRepository(): IbidError {
  return new IbidError("invalid_request", "No git remote of this folder names a repository. Name one, as owner/name.");
}

export function repositoryRoute(repository: string): string {
  return `/repos/${repository.split("/").map(encodeURIComponent).join("/")}`;
}

/** A path that is absolute or relative to the folder, as seen from the top of the tree. Null if it lies outside. */
export function pathInTree({ folder, workspace }: Place, written: string): string | null {
  if (!workspace) return null;
  // The tree may be reached through a link, as /tmp is on macOS. Links inside it are not resolved.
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
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
