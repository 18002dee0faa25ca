import { matchesSensitiveGlob, type PathKind } from "./sensitive-globs.ts";
import { isSensitivePath } from "./sensitive-paths.ts";

/** Whether a file may hold secrets, by its name or by the organization's own globs. */
export function isSensitiveFile(path: string, ownGlobs: string[], kind?: PathKind): boolean {
  return isSensitivePath(path) || matchesSensitiveGlob(path, ownGlobs, kind);
}
