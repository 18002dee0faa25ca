import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { PathKind } from "../../domain/guard/sensitive-globs.ts";
import { homeFolder } from "../settings.ts";

// An organization's globs come with each recall. They are kept, so that the next one need not wait for them to read the tree.

const fileOf = (repository: string) =>
  join(homeFolder(), "sensitive-paths", encodeURIComponent(repository.toLowerCase()));

export function keptGlobs(repository: string): string[] {
  try {
    return readFileSync(fileOf(repository), "utf8").split("\0").filter(Boolean);
  } catch {
    return [];
  }
}

export function keepGlobs(repository: string, globs: string[]): void {
  try {
    mkdirSync(dirname(fileOf(repository)), { recursive: true, mode: 0o700 });
    writeFileSync(fileOf(repository), globs.join("\0"));
  } catch {
    // The server names them again next time, before anything is sent.
  }
}

export async function matcherOf(globs: string[], kind: PathKind): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { matchesSensitiveGlob } = await import("../../domain/guard/sensitive-globs.ts");
  return (path) => matchesSensitiveGlob(path, globs, kind);
}
