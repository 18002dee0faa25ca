import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { orUndefined } from "../../base/or-undefined.ts";
import type { PathKind } from "../../domain/guard/sensitive-globs.ts";
import { homeFolder } from "../settings.ts";

// Caches on disk the sensitive globs that each recall returns, so that the next recall can read the tree without
// waiting for them.

const fileOf = (repository: string) =>
  join(homeFolder(), "sensitive-paths", encodeURIComponent(repository.toLowerCase()));

export function readCachedGlobs(repository: string): string[] {
  const cached = orUndefined(() => readFileSync(fileOf(repository), "utf8")) ?? "";
  return cached.split("\0").filter(Boolean);
}

export function cacheGlobs(repository: string, globs: string[]): void {
  try {
    mkdirSync(dirname(fileOf(repository)), { recursive: true, mode: 0o700 });
    writeFileSync(fileOf(repository), globs.join("\0"));
  } catch {
    // The cache is optional: the next response lists the globs again before anything is sent.
  }
}

export async function matcherOf(globs: string[], kind: PathKind): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { matchesSensitiveGlob } = await import("../../domain/guard/sensitive-globs.ts");
  return (path) => matchesSensitiveGlob(path, globs, kind);
}
