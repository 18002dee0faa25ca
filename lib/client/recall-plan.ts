import { existsSync } from "node:fs";
import { join } from "node:path";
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
  notes?: boolean;
  session?: string;
}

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

/** A relative path is from the folder if something is there, and otherwise from the top. */
export function fromTop(place: Place, written: string): string {
  const path = pathInTree(place, written);
  if (!path || !place.workspace) return written;
  return /^(?:[A-Za-z]:|\.\.?)?[/\\]/.test(written) || existsSync(join(place.workspace.root, path)) ? path : written;
}
