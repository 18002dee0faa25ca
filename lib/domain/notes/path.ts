import { IbidError } from "../../base/errors.ts";
import { normalize } from "../../base/normalize.ts";

export const noteScopes = ["personal", "repository", "session"] as const;
export type NoteScope = (typeof noteScopes)[number];

export const ROOT = "/memories";

export const scopeRoots: Record<NoteScope, string> = {
  personal: ROOT,
  repository: `${ROOT}/repo`,
  session: `${ROOT}/session`,
};

/** Validates a note's path, and removes trailing and repeated slashes. */
export function parseNotePath(written: string): string {
  const segments = normalize(written, "NFC").split("/").filter(Boolean);
  if (!written.startsWith("/") || `/${segments[0]}` !== ROOT) {
    throw new IbidError("invalid_request", `A path starts with ${ROOT}, as in ${ROOT}/habits.md.`);
  }
  if (segments.some((segment) => segment === "." || segment === ".." || /[\\\p{Cc}\u2028\u2029]/u.test(segment))) {
    throw new IbidError("invalid_request", "A path has no . or .. segment, no backslash and no control character.");
  }
  return `/${segments.join("/")}`;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

export function scopeOf(path: string): NoteScope {
  if (isWithin(path, scopeRoots.session)) return "session";
  return isWithin(path, scopeRoots.repository) ? "repository" : "personal";
}

export function isScopeRoot(path: string): boolean {
  return path === scopeRoots[scopeOf(path)];
}

/** MEMORY.md is first, since agents keep their index in it. The rest go by name, whatever the locale. */
export function byPath(a: { path: string }, b: { path: string }): number {
  const key = ({ path }: { path: string }) => path.replace(/\/MEMORY\.md$/, "/");
  return key(a) < key(b) ? -1 : Number(key(a) > key(b));
}
