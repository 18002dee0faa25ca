/** Parses a patch without renames into hunks by path. Binary files and mode-only changes have none. */
export function hunksByFile(patch: string): Map<string, string[][]> {
  const files = new Map<string, string[][]>();
  for (const section of patch.split(/^diff --git /m).slice(1)) {
    const [header = "", ...hunks] = section.split(/\n@@ .*/);
    const path = /^a\/(.+) b\/\1$/m.exec(header)?.[1];
    const linesOf = (hunk: string) => hunk.split("\n").filter((line) => /^[ +-]/.test(line));
    if (path) files.set(path, hunks.map(linesOf));
  }
  return files;
}
