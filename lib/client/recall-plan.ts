import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Moment } from "../domain/moment.ts";
import { type Place, pathInTree } from "./place.ts";
import { isTreeOf, type Workspace } from "./workspace.ts";

// Builds the requests of a recall. `ibid context --explain` uses the same functions.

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
  diffs?: boolean;
  moment?: Moment;
  exclude?: string[];
  session?: string;
  uncounted?: boolean;
}

/** The working tree to verify against; null if the server should verify. */
export function treeToVerify({ workspace }: Place, request: RecallArguments, repository?: string): Workspace | null {
  return workspace && repository && request.ref === undefined && isTreeOf(workspace, repository) ? workspace : null;
}

export function isTargeted({ moment, query, paths }: RecallArguments): boolean {
  return Boolean(moment || query?.trim() || paths?.length);
}

export function mainRequest(place: Place, request: RecallArguments, repository?: string) {
  const paths = request.paths?.map((path) => relativeToRoot(place, path));
  const route = treeToVerify(place, request, repository) ? "/recall/candidates" : "/recall";
  return { route, body: { ...request, repository, paths, selfReported: true } };
}

/** Resolves a relative path against the current folder if it exists there, and otherwise against the tree's root. */
export function relativeToRoot(place: Place, written: string): string {
  const path = pathInTree(place, written);
  if (!path || !place.workspace) return written;
  return /^(?:[A-Za-z]:|\.\.?)?[/\\]/.test(written) || existsSync(join(place.workspace.root, path)) ? path : written;
}
