import { matchesSensitiveGlob } from "./sensitive-globs.ts";
import { isSensitivePath } from "./sensitive-paths.ts";

/** Whether a file may hold secrets, by its name or by the organization's own globs. */
export function isOffLimits(path: string, ownGlobs: string[]): boolean {
  return isSensitivePath(path) || matchesSensitiveGlob(path, ownGlobs);
}
