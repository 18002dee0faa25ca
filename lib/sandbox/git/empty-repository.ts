import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes a minimal bare repository. Synchronous, so that no request sees it incomplete. */
export function writeEmptyRepository(gitDir: string): void {
  for (const folder of ["objects", "refs"]) mkdirSync(join(gitDir, folder), { recursive: true });
  writeFileSync(join(gitDir, "config"), "[core]\n\trepositoryformatversion = 0\n\tbare = true\n");
  writeFileSync(join(gitDir, "HEAD"), "ref: refs/heads/main\n");
}
