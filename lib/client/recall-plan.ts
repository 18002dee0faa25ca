import { existsSync } from "node:fs";
import { join } from "node:path";
import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import { limits } from "../domain/limits.ts";
import type { ChangedFiles } from "./changed-files.ts";
import { type Place, pathInTree } from "./place.ts";
import { isTreeOf, type Workspace } from "./workspace.ts";

// What a recall sends. `ibid context --explain` shows it from the same functions.

export interface RecallArguments {
  repository?: string;
  ref?: string;
  query?: string;
  paths?: string[];
  loadedFiles?: string[];
  limit?: number;
  maxChars?: number;
  surface?: string;
}

const MAX_CHANGED_PATHS = 100;

/** The tree to verify against; null if that is for the server to do. */
export function treeToVerify({ workspace }: Place, request: RecallArguments, repository?: string): Workspace | null {
  return workspace && repository && request.ref === undefined && isTreeOf(workspace, repository) ? workspace : null;
}

export function isTargeted({ query, paths }: RecallArguments): boolean {
  return Boolean(query?.trim() || paths?.length);
}

export function mainRequest(place: Place, request: RecallArguments, repository?: string) {
  const paths = request.paths?.map((path) => fromTop(place, path));
  const route = treeToVerify(place, request, repository) ? "/recall/candidates" : "/recall";
  return { route, body: { ...request, repository, paths } };
}

/**
 * With no task, the changed files are the best hint of one. They get a request of their own, because with paths the
 * server answers with nothing but what is near them.
 */
export function nearbyRequest(request: RecallArguments, repository: string, changed: ChangedFiles | null) {
  if (isTargeted(request)) return null;
  const isSendable = (path: string) => !isSensitivePath(path) && path.trim() && path.length <= limits.pathCharacters;
  const paths = [...(changed?.keys() ?? [])].filter(isSendable).slice(0, MAX_CHANGED_PATHS);
  return paths.length > 0 ? { route: "/recall/candidates", body: { ...request, repository, paths } } : null;
}

/** A relative path is from the folder if something is there, and otherwise from the top. */
function fromTop(place: Place, written: string): string {
  const path = pathInTree(place, written);
  if (!path || !place.workspace) return written;
  return /^(?:[A-Za-z]:|\.\.?)?[/\\]/.test(written) || existsSync(join(place.workspace.root, path)) ? path : written;
}
