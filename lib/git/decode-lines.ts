import type { Work } from "../base/work.ts";
import type { LineOrigin } from "../citations/reader.ts";

// Decodes what git says about single lines.

const RECORDS_PER_STEP = 2000;

/** The output of `git blame --incremental`, by line index. */
export function* decodeBlame(output: string): Work<LineOrigin[]> {
  const origins: LineOrigin[] = [];
  let origin: LineOrigin = { commit: "" };
  for (const [index, record] of output.split("\n").entries()) {
    if (index % RECORDS_PER_STEP === 0) yield;
    const [, commit, start, count] = /^([0-9a-f]{40,64}) \d{1,9} (\d{1,9}) (\d{1,9})$/.exec(record) ?? [];
    const [, parent, path] = /^previous ([0-9a-f]{40,64}) (.{1,4096})$/.exec(record) ?? [];
    if (parent && path) origin.previous = { commit: parent, path: unquoted(path) };
    if (!commit) continue;
    origin = { commit };
    for (let line = 0; line < Number(count); line++) origins[Number(start) - 1 + line] = origin;
  }
  return origins;
}

/** Git writes a path that is not plain ASCII in quotes, with its bytes in octal. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  const byte = (_: string, code: string) => (code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : code);
  return Buffer.from(path.slice(1, -1).replace(/\\([0-7]{3}|.)/g, byte), "latin1").toString();
}

/** The output of `git grep -o -z` at a commit: for each word, the files that hold it. */
export function* decodeMatches(output: string, commit: string): Work<Map<string, Set<string>>> {
  const found = new Map<string, Set<string>>();
  for (let at = 0, count = 0, cut = output.indexOf("\0"); cut >= 0; cut = output.indexOf("\0", at)) {
    if (count++ % RECORDS_PER_STEP === 0) yield;
    const end = output.indexOf("\n", cut) + 1 || output.length + 1;
    const word = output.slice(cut + 1, end - 1);
    found.set(word, (found.get(word) ?? new Set<string>()).add(output.slice(at + commit.length + 1, cut)));
    at = end;
  }
  return found;
}
